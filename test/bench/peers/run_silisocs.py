"""Silisocs's Twitter, by its own command, with tools like those of Stoa's microblog."""

import json
import re
import sys
from pathlib import Path

import stub
from silisocs.runtime.runner import cli_main

TOOLS = (
    "create_tweet,repost_tweet,quote_repost_tweet,reply_to_tweet,like_tweet,"
    "follow_user,mute_user,search_posts,view_profile,get_own_timeline"
)
CALLS = {"post": ("create_tweet", "status"), "like": ("like_tweet", "post_id"), "repost": ("repost_tweet", "post_id")}


class Behaviour:
    """For Silisocs's scripted provider, which logs each prompt as its real providers do."""

    def sample_tool_calls(self, prompt, tools, model):
        # A prompt holds the earlier timelines too.
        action, value = stub.choose(re.findall(r"Tweet ID: (\d+)", prompt[prompt.rfind("TIMELINE") :]))
        name, key = CALLS[action]
        return [{"name": name, "arguments": {key: value}}]


Path("follows.json").write_text(json.dumps(dict(enumerate(stub.follows()))))
users, graph = "agents.persona_pipeline.classes.user", "env.gm.components.initialize.params.graph"
settings = {
    "num_agents": stub.PEOPLE,
    "num_steps": stub.STEPS,
    "output_rootname": Path("run").resolve(),
    f"{users}.data.source": "csv",
    f"{users}.data.path": Path("people.csv").resolve(),
    f"{users}.field_map.context": "user_char",
    f"{graph}.network_type": "predefined",
    f"{graph}.predefined_graph_path": Path("follows.json").resolve(),
    "env.gm.components.observe.params.timeline_mode": "follower_chronological",
    "env.gm.backend.enabled_actions": f"[{TOOLS}]",
    "sim.llm.provider": "scripted",
    "sim.llm.extra_kwargs.behavior_class_path": "__main__.Behaviour",
}
sys.argv[1:] = [f"++{key}={value}" for key, value in settings.items()]
cli_main()
stub.report(
    next(Path("run").rglob("*.db")),
    posts="posts WHERE type = 'post'",
    likes="likes",
    reposts="posts WHERE type = 'repost'",
)
