"""The public package: the gRPC API in `v1`, and a client for it in `client`."""

__version__ = "0.2.0"
