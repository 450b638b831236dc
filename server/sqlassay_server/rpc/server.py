"""The backend's life: its socket, its housekeeping, and when it leaves."""

import getpass
import logging
import os
import shutil
import threading
import time
from contextlib import suppress

import grpc

from sqlassay import __version__
from sqlassay.build import installed_build
from sqlassay.home import Home
from sqlassay.v1 import backend_pb2, backend_pb2_grpc
from sqlassay_server.jobs import PRELOADED
from sqlassay_server.model.access import Caller, Role
from sqlassay_server.model.errors import BackendBusy, StoreDamaged, StoreUnavailable
from sqlassay_server.model.run import Run
from sqlassay_server.rpc.call import current_caller, servers_environment
from sqlassay_server.rpc.guard import Guard
from sqlassay_server.rpc.listeners import new_server
from sqlassay_server.rpc.parts import Parts
from sqlassay_server.rpc.presenter import Presenter
from sqlassay_server.rpc.traffic import Traffic
from sqlassay_server.runs.manager import RunManager
from sqlassay_server.runs.tethers import GRACE_OVER_NETWORK_SECONDS, Tethers
from sqlassay_server.runs.views import RunViews
from sqlassay_server.store import Store
from sqlassay_server.store.backups import SCRATCH_PREFIX
from sqlassay_server.workers.pool import WorkerPool

_TICK_SECONDS = 0.5
_EXPIRE_EVERY_SECONDS = 3600

log = logging.getLogger(__name__)


class Backend(backend_pb2_grpc.BackendServiceServicer):
    """Without `idle_seconds` it is a team's long-lived server."""

    def __init__(self, home: Home, *, idle_seconds: float | None, worker_memory: int) -> None:
        self._idle_seconds = idle_seconds
        self._shared = idle_seconds is None
        self._build = installed_build()
        self._traffic = Traffic()
        self.stopping = threading.Event()
        store, pool = Store(home.store), WorkerPool(worker_memory, PRELOADED)
        views = RunViews(store)
        runs = RunManager(store, pool, views)
        tethers = Tethers(GRACE_OVER_NETWORK_SECONDS) if self._shared else Tethers()
        self._parts = Parts(
            home, store, pool, runs, views, Presenter(store, views), tethers=tethers
        )
        self._next_expiry = time.monotonic()
        self._last_warning = ""
        self._servers: list[grpc.Server] = []

    def GetBackend(
        self, request: backend_pb2.GetBackendRequest, context: grpc.ServicerContext
    ) -> backend_pb2.Backend:
        caller = current_caller()
        running = self._active_runs()
        return backend_pb2.Backend(
            version=__version__,
            build=self._build,
            pid=os.getpid(),
            home=str(self._parts.home.path) if caller.role is Role.OWNER else "",
            active_runs=[run.id for run in running if caller.may_use(run.product)],
            shared=self._shared,
            caller=caller.name,
            caller_role=min(caller.role, Role.ADMIN).name.lower(),
        )

    def StopBackend(
        self, request: backend_pb2.StopBackendRequest, context: grpc.ServicerContext
    ) -> backend_pb2.StopBackendResponse:
        busy = self._shared or self._traffic.open_calls > 1 or self._active_runs()
        if request.only_if_idle and busy:
            raise BackendBusy(
                f"The backend (pid {os.getpid()}) serves a team, an active run or another client. "
                "Wait for it, or run `sqlassay stop`."
            )
        self.stopping.set()
        return backend_pb2.StopBackendResponse()

    def token_server(self) -> grpc.Server:
        """A server on which every caller needs a token. Give it its ports before `start`."""
        return self._add_server(None)

    def start(self) -> None:
        # Of a backup or a restore that was cut short.
        for folder in self._parts.home.path.glob(f"{SCRATCH_PREFIX}*"):
            shutil.rmtree(folder, ignore_errors=True)
        self._keep_house()
        owners = self._add_server(Caller(_user_name(), Role.OWNER))
        owners.add_insecure_port(self._parts.home.address)
        if self._shared:
            self._parts.runs.resume_interrupted(servers_environment())
        for server in self._servers:
            server.start()
        log.info("Version %s (%s) is listening, as pid %d", __version__, self._build, os.getpid())

    def serve(self) -> None:
        """Until it is stopped, or has had nothing to do for a while."""
        while not self.stopping.wait(_TICK_SECONDS) and not self._is_unneeded():
            self._keep_house()
        self._parts.runs.close(to_resume=self._shared)
        # After the runs, so that their watchers are told that they are paused.
        self._parts.store.changes.close()
        for stopped in [server.stop(grace=2) for server in self._servers]:
            stopped.wait()
        self._parts.pool.close()
        self._parts.store.close()
        log.info("Stopped")

    def _add_server(self, owner: Caller | None) -> grpc.Server:
        guard = Guard(self._parts.store, self._traffic, owner, shared=self._shared)
        self._servers.append(new_server(self._parts, self, guard))
        return self._servers[-1]

    def _active_runs(self) -> list[Run]:
        # A backend whose store is damaged must still be found and stopped, for the restore.
        with suppress(StoreDamaged):
            return self._parts.store.runs.running()
        return []

    def _is_unneeded(self) -> bool:
        if self._idle_seconds is None or self._active_runs():
            self._traffic.last_call = time.monotonic()
            return False
        # Without its socket nobody can reach it, and it would keep a new backend from starting.
        if not self._parts.home.socket.exists():
            return True
        idle_for = time.monotonic() - self._traffic.last_call
        return not self._traffic.open_calls and idle_for > self._idle_seconds

    def _keep_house(self) -> None:
        self._parts.pool.retire_spare_workers()
        try:
            self._parts.runs.tidy()
            for run in self._parts.tethers.abandoned(self._active_runs()):
                self._parts.runs.abandon(run)
            if time.monotonic() >= self._next_expiry:
                self._next_expiry = time.monotonic() + _EXPIRE_EVERY_SECONDS
                self._parts.store.removal.sweep()
        except StoreUnavailable as error:
            # Once, since the next tick will meet it again.
            if str(error) != self._last_warning:
                log.warning("%s", error)
            self._last_warning = str(error)


def _user_name() -> str:
    try:
        return getpass.getuser()
    # A container may run as a number that has no name.
    except (KeyError, OSError):
        return f"uid {os.getuid()}"
