"""Conversations with the agent, from chat logs, OpenTelemetry's traces and Langfuse's exports.

Each format's file makes chat lines, spans and scores of its records, and keeps no prompt and no
tool's result. After the last file, `traces` and `threads` put them together.
"""
