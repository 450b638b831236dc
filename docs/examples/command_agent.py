"""A command agent: one question as JSON on stdin, one answer as JSON on stdout.

It knows one kind of question, "How many orders are there?". Put your own agent in `answer`.
"""

import json
import re
import sys


def answer(question: str) -> dict[str, str]:
    if asked := re.fullmatch(r"how many (\w+) (?:are there|do we have)\??", question.lower()):
        return {"sql": f"SELECT count(*) FROM {asked[1]}"}
    return {"kind": "refusal", "reply": "I can only count the rows of a table."}


if __name__ == "__main__":
    request = json.load(sys.stdin)
    print(f"asked: {request['question']}", file=sys.stderr)
    json.dump(answer(request["question"]), sys.stdout)
