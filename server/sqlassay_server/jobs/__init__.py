"""The work that the backend gives its workers, and `Databases`, through which it does so.

A job is a function that takes the worker's session first. It imports `assessment`'s heavy parts
late, since the backend loads the job's module too and has no use for them.
"""

# What a worker loads as it starts, so that no step's deadline pays for it.
PRELOADED = ("sqlassay_server.assessment.pipeline",)
