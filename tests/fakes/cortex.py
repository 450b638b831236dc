"""Cortex Analyst, after cortex-analyst.yaml in snowflake-rest-api-specs."""

from tests.fakes.logins import is_signed_for
from tests.fakes.server import FakeServer, Response, resolve

TOKEN = "snow-fake-0123456789abcdef"
VIEW = "shop.public.sales"
_SEMANTICS = {"semantic_model_file", "semantic_model", "semantic_view", "semantic_models"}


def analyst(*content):
    return {"message": {"role": "analyst", "content": list(content)}, "request_id": "request-1"}


def text(words):
    return {"type": "text", "text": words}


def sql(statement, verified_query=None):
    used = {"name": verified_query} if verified_query else None
    return {"type": "sql", "statement": statement, "confidence": {"verified_query_used": used}}


def suggestions(*questions):
    return {"type": "suggestions", "suggestions": list(questions)}


class FakeSnowflake(FakeServer):
    """It lets in TOKEN, and the key pair of the user CI in the account ACME-PROD."""

    def __init__(self, reply="SELECT 1"):
        super().__init__(reply)

    def respond(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.headers.get("X-Snowflake-Authorization-Token-Type") == "KEYPAIR_JWT":
            if not is_signed_for("ACME-PROD.CI", token):
                return Response({"code": "390144", "message": "JWT token is invalid."}, 401)
        elif token != TOKEN:
            return Response({"message": "Invalid access token."}, 401)
        return self.answer(request)


class FakeCortex(FakeSnowflake):
    """A reply that is text becomes the analyst's SQL."""

    def settings(self, **more):
        """They need SNOWFLAKE_TOKEN to be TOKEN."""
        return {"kind": "cortex", "host": self.url, "semantic_view": VIEW, **more}

    def answer(self, request):
        if request.path != "/api/v2/cortex/analyst/message":
            return Response({"message": "Not found."}, 404)
        if len(_SEMANTICS & request.json.keys()) != 1 or not request.json.get("messages"):
            return Response({"message": "Give messages and one semantic model."}, 400)
        if request.json.get("semantic_view", VIEW) != VIEW:
            return Response({"message": "Semantic view does not exist or not authorized."}, 404)
        reply = resolve(self.reply, request)
        return analyst(text("As we read it."), sql(reply)) if isinstance(reply, str) else reply
