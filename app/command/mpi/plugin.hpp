#pragma once

namespace sagitta::command {

/// All that the command needs of MPI. It lies in a module of its own, which is loaded only under
/// mpirun, so that other runs neither need MPI's libraries nor wait for them to load.
struct MpiPlugin {
  /// Returns whether any thread may make the other calls, one at a time.
  bool (*start)(int* rank, int* size);
  /// Gives every rank the `bytes[r]` bytes of each rank r, which belong at `all + offsets[r]`.
  void (*all_gather)(void* all, const int* bytes, const int* offsets);
  void (*stop)();
};

}  // namespace sagitta::command

extern "C" const sagitta::command::MpiPlugin sagitta_mpi_plugin;
