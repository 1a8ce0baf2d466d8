#pragma once

#include <functional>
#include "kernels/backend.h"
#include "kernels/device_mesh.h"
#include "kernels/shared/filters/compaction.h"

namespace isolens {

/// Takes unwanted vertices and faces out of a mesh on the back end. It keeps its scratch memory between
/// calls.
class Compactor {
 public:
  explicit Compactor(kernels::Backend& backend) : backend_(backend) {}

  /// Queues a job that fills in so many words of bits, which say what stays.
  using Mark = std::function<void(const kernels::Compaction&, size_t words)>;

  /// What stays is decided by `mark` if it is given, by `rim` if that has anchors, and otherwise by `work`.
  /// `bound` is the mesh's `size_bound`.
  void queue(const kernels::PieceWork& work, const kernels::RimWork& rim, kernels::MeshSize bound,
             const Mark& mark = {});

 private:
  kernels::Backend& backend_;
  kernels::Buffer<kernels::KeptWord> words_{backend_.memory()};
  kernels::Buffer<uint32_t> groups_{backend_.memory()};
  kernels::DeviceMesh kept_{backend_.memory()};
};

inline size_t parts_of(size_t count, size_t part) { return (count + part - 1) / part; }

}  // namespace isolens
