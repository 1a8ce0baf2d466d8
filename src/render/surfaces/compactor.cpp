#include "render/surfaces/compactor.h"

#include <algorithm>
#include <cmath>

namespace isolens {

void Compactor::queue(const kernels::PieceWork& work, const kernels::RimWork& rim, kernels::MeshSize bound,
                      const Mark& mark) {
  const bool with_edges = work.mesh.edge_ids != nullptr;
  const size_t first_face = parts_of(bound.vertices, 32) * 32;
  const size_t items = first_face + bound.faces;
  // Each group is scanned in order, and then the groups are, so both are about equally long.
  const auto side = static_cast<uint32_t>(std::sqrt(static_cast<double>(parts_of(items, 32)))) + 1;
  const size_t words = size_t{side} * side;
  kept_.reserve(bound.vertices, bound.faces, with_edges);
  kernels::MeshOutput kept = kept_.output(with_edges);
  kept.codes = work.mesh.codes != nullptr ? kept_.codes.reserve(kept_.positions.capacity()) : nullptr;
  const kernels::Compaction all{
      work, first_face, words_.reserve(words, words / 8), groups_.reserve(side, side / 8), side, side,
      kept, rim};
  if (mark) {
    mark(all, words);
  } else {
    backend_.for_each(words, {kernels::MarkKept{all}});
  }
  backend_.for_each(side, {kernels::ScanWords{all}});
  backend_.for_each(1, {kernels::ScanGroups{all}});
  backend_.for_each(items, {kernels::GatherKept{all}});
  backend_.for_each(std::max(bound.vertices, bound.faces), {kernels::ReturnKept{all}});
}

}  // namespace isolens
