#include "launcher.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sagitta/io/text_file.hpp>
#include <string>

namespace sagitta::command {
namespace {

/// The value of Open MPI's variable, or else of MPICH's.
std::optional<int> launcher_variable(const char* open_mpi, const char* mpich) {
  for (const char* name : {open_mpi, mpich}) {
    if (const char* value = std::getenv(name)) return io::parse_number<int>(value);
  }
  return std::nullopt;
}

std::string folder_of(pid_t process) { return "/proc/" + std::to_string(process); }

/// 0 if it has none that we may see.
pid_t parent_of(pid_t process) {
  std::ifstream status(folder_of(process) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:"))
      return io::parse_number<int>(io::trim(line.substr(5))).value_or(0);
  }
  return 0;
}

bool is_terminal(const std::string& device) {
  const int descriptor = open(device.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool answer = isatty(descriptor) == 1;
  close(descriptor);
  return answer;
}

}  // namespace

std::optional<int> launched_ranks() {
  return launcher_variable("OMPI_COMM_WORLD_SIZE", "PMI_SIZE");
}

int ranks_on_this_machine() {
  return std::max(1,
                  launcher_variable("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS").value_or(1));
}

std::optional<int> rank_on_this_machine() {
  return launcher_variable("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID");
}

bool errors_reach_terminal() {
  if (isatty(STDERR_FILENO) == 1) return true;
  struct stat ours {};
  if (!launched_ranks() || fstat(STDERR_FILENO, &ours) != 0 || !S_ISFIFO(ours.st_mode))
    return false;
  // mpirun copies this pipe to its own standard error. Scripts between us share the pipe.
  for (pid_t ancestor = getppid(); ancestor > 0; ancestor = parent_of(ancestor)) {
    const std::string errors = folder_of(ancestor) + "/fd/2";
    struct stat theirs {};
    if (stat(errors.c_str(), &theirs) != 0) return false;
    if (theirs.st_dev != ours.st_dev || theirs.st_ino != ours.st_ino) {
      return S_ISCHR(theirs.st_mode) && is_terminal(errors);
    }
  }
  return false;
}

}  // namespace sagitta::command
