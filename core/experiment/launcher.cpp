#include "experiment/launcher.h"

#include <QDir>
#include <QThread>

#include <sched.h>

namespace devs::experiment {

int launchedCount() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (qEnvironmentVariableIsSet(variable)) {
      return qEnvironmentVariableIntValue(variable);
    }
  }
  return 1;
}

void claimTheTasksOneJoin() {
  // The launcher removes this folder when the job ends.
  const QString folder = qEnvironmentVariable("PMIX_SERVER_TMPDIR");
  if (folder.isEmpty()) {
    return;
  }
  const QString task = qEnvironmentVariable("PMIX_NAMESPACE") + '-' + qEnvironmentVariable("PMIX_RANK") + '-' +
                       qEnvironmentVariable("SLURM_RESTART_COUNT");
  QFile mark(QDir(folder).filePath("devs-joined-" + task));
  if (!mark.open(QIODevice::NewOnly) && mark.exists()) {
    throw std::runtime_error("this task has used MPI already, which MPI allows only once. Give each experiment its own "
                             "mpirun or srun, or add --no-mpi for each task to make a whole one");
  }
}

void makeRoomForThreads(unsigned threads) {
  const bool userChoseCores = qEnvironmentVariableIsSet("OMPI_MCA_hwloc_base_cpu_set") ||
                              qEnvironmentVariableIsSet("OMPI_MCA_hwloc_base_cpu_list");
  if (!qEnvironmentVariableIsSet("OMPI_COMM_WORLD_SIZE") || userChoseCores ||
      std::cmp_less_equal(threads, QThread::idealThreadCount())) {
    return;
  }
  // The system leaves out the cores that a scheduler has not granted.
  cpu_set_t all;
  CPU_ZERO(&all);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    CPU_SET(core, &all);
  }
  sched_setaffinity(0, sizeof all, &all);
}

} // namespace devs::experiment
