#pragma once

/// What `mpirun` or `srun` has done to this process.
namespace devs::experiment {

/// How many processes were started. It is 1 in a batch script's own shell.
int launchedCount();
/// MPI lets each task of a launch join once, and aborts a second try. This throws std::runtime_error instead.
void claimTheTasksOneJoin();
/// Open MPI binds a process to as little as one core. This undoes that if `threads` need more.
void makeRoomForThreads(unsigned threads);

} // namespace devs::experiment
