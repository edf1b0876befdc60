"""The model that the peers get. run-stoa.mjs has the same rule."""

import csv
import json
import sqlite3
import sys
import threading

PEOPLE, STEPS = map(int, sys.argv[1:3])

counts = {"calls": 0, "shown": 0}
lock = threading.Lock()


def choose(ids):
    """Everyone posts in the first step. Later calls take turns to post, to like and to repost one of the timeline's `ids`."""
    with lock:
        call = counts["calls"]
        counts["calls"] += 1
        counts["shown"] += len(ids)
    if call < PEOPLE or not ids or call % 3 == 0:
        return "post", f"Note {call}: the market moves to the old station on Friday, and I wonder who will still walk that far."
    return "like" if call % 3 == 1 else "repost", int(ids[call // 3 % len(ids)])


def follows():
    """The rows that each row of people.csv follows."""
    with open("people.csv", newline="") as file:
        return [json.loads(row["following_agentid_list"]) for row in csv.DictReader(file)]


def report(database, **tables):
    """Writes the counts, with what the peer has really stored."""
    connection = sqlite3.connect(database)
    stored = {name: connection.execute(f"SELECT COUNT(*) FROM {rows}").fetchone()[0] for name, rows in tables.items()}
    with open("counts.json", "w") as file:
        json.dump(counts | stored, file)
