"""OASIS's Twitter, by its own loader and environment, with ten tools like those of Stoa's microblog."""

import asyncio
import json
import os
import re

import oasis
import stub
from camel.models.stub_model import StubModel
from camel.types import ChatCompletion, ModelType
from oasis import ActionType, LLMAction

TOOLS = "create_post repost quote_post create_comment like_post follow mute search_posts search_user refresh".split()
CALLS = {"post": ("create_post", "content"), "like": ("like_post", "post_id"), "repost": ("repost", "post_id")}
DATABASE = os.environ["OASIS_DB_PATH"] = os.path.abspath("oasis.db")


class Model(StubModel):
    """CAMEL's stub counts no tokens, which spares OASIS the tokenizer that a real model's backend runs."""

    @property
    def token_limit(self):
        return 128_000

    async def _arun(self, messages, response_format=None, tools=None):
        action, value = stub.choose(re.findall(r'"post_id": (\d+)', messages[-1]["content"]))
        name, key = CALLS[action]
        call = {"id": "call", "type": "function", "function": {"name": name, "arguments": json.dumps({key: value})}}
        choice = {"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}
        return ChatCompletion(id="stub", model="stub", object="chat.completion", created=0, choices=[choice])


async def main():
    graph = await oasis.generate_twitter_agent_graph("people.csv", Model(ModelType.STUB), list(map(ActionType, TOOLS)))
    # The default recommender embeds every post with a neural model. The random one is the cheapest that keeps follows.
    platform = oasis.Platform(
        DATABASE, recsys_type="random", following_post_count=5, max_rec_post_len=5, refresh_rec_post_count=5
    )
    env = oasis.make(agent_graph=graph, platform=platform, database_path=DATABASE)
    await env.reset()
    agents = [agent for _, agent in graph.get_agents()]
    # As actions of one step, the follows would all poll the platform's channel at once, at a cost that no study need pay.
    for follower, others in enumerate(stub.follows()):
        for other in others:
            await platform.follow(follower, other)
    for _ in range(stub.STEPS):
        await env.step({agent: LLMAction() for agent in agents})
    await env.close()


asyncio.run(main())
stub.report(
    DATABASE,
    posts="post WHERE original_post_id IS NULL",
    likes='"like"',
    reposts="post WHERE original_post_id IS NOT NULL",
)
