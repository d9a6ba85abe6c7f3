"""What the tests run on workers, to see or to upset what happens there."""

import os

import densketch as dsk


class LoggedDensity(dsk.Density):
    """Leaves a file in its `folder` for each process, copy and count of threads that it ran on."""

    def __setstate__(self, state):
        vars(self).update(state, copy=os.urandom(8).hex())

    def logpdf(self, X):
        (self.folder / f"{os.getpid()} {self.copy} {self.n_jobs}").touch()
        return super().logpdf(X)


def log_attempt(folder, worker):
    """Kills the worker that runs this very task, if it is the first to."""
    is_first = not any(folder.iterdir())
    (folder / str(worker.pid)).touch()
    if is_first:
        worker.kill()
        os._exit(1)
