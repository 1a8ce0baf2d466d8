// The faces that a row of a tile shows. Neighbouring samples mostly share one, so each face is fetched and
// projected once for a whole run of them, and then spread over its samples.
#if defined(ISOLENS_SIMD_ROW_FACES) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_ROW_FACES
#undef ISOLENS_SIMD_ROW_FACES
#else
#define ISOLENS_SIMD_ROW_FACES
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/cpu/row_resolve.h"
#include "kernels/cpu/simd/gather.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

class RowFaces {
 public:
  /// These are for each sample. One that has no face borrows a neighbour's.
  CornerColumns<tile_side> projected, normals;
  bool all_snap = true;

  /// Returns false when no sample has a face.
  HWY_INLINE bool read(const Screen& screen, const uint32_t* primitives) {
    const uint32_t* const first =
        std::find_if(primitives, primitives + tile_side, [](uint32_t face) { return face != no_primitive; });
    if (first == primitives + tile_side) return false;
    const int count = find_runs(primitives, *first);
    const MeshView& mesh = screen.batch.mesh;
    Vec3Columns<uint32_t, padded_runs> vertices;
    gather(mesh.faces, faces_, vertices, count);
    Runs of_runs;
    gather(mesh.normals, vertices, of_runs, count);
    spread(of_runs, normals);
    gather(mesh.positions, vertices, of_runs, count);
    for (auto* corners : {&of_runs.a, &of_runs.b, &of_runs.c}) all_snap &= project(screen, count, *corners);
    spread(of_runs, projected);
    return true;
  }

  HWY_INLINE ScreenTriangle triangle(int i) const {
    const auto vertex = [&](const Vec3Columns<float, tile_side>& corners) {
      return ScreenVertex{corners.x[i], corners.y[i], corners.z[i]};
    };
    return {vertex(projected.a), vertex(projected.b), vertex(projected.c)};
  }

 private:
  static constexpr int longest_vector = 16;
  /// A vector may be loaded from the last run on.
  static constexpr int padded_runs = tile_side + longest_vector;
  using Runs = CornerColumns<padded_runs>;
  using Values = hn::CappedTag<float, longest_vector>;

  /// Returns the number of runs, made up to whole vectors by repeating the last.
  HWY_INLINE int find_runs(const uint32_t* primitives, uint32_t face) {
    int run = 0;
    for (int i = 0; i < tile_side; ++i) {
      const uint32_t own = primitives[i] != no_primitive ? primitives[i] : face;
      run += own != face ? 1 : 0;
      faces_[run] = face = own;
      runs_[i] = run;
    }
    std::fill_n(faces_ + run, longest_vector, face);
    return (run + longest_vector) & -longest_vector;
  }

  /// Returns whether they all snap.
  HWY_INLINE static bool project(const Screen& HWY_RESTRICT screen, int count,
                                 Vec3Columns<float, padded_runs>& HWY_RESTRICT corners) {
    int unsnapped = 0;
    for (int i = 0; i < count; ++i) {
      const ScreenVertex vertex = screen.project(corners[i]);
      corners.set(i, {vertex.x, vertex.y, vertex.z});
      unsnapped |= screen.can_snap(vertex) ? 0 : 1;
    }
    return unsnapped == 0;
  }

  /// The samples of one vector belong to runs that fit one vector too.
  HWY_INLINE void spread(const Runs& of_runs, CornerColumns<tile_side>& of_samples) const {
    const Values tag;
    const hn::RebindToSigned<Values> ints;
    for (size_t i = 0; i < tile_side; i += hn::Lanes(tag)) {
      const auto lanes = hn::IndicesFromVec(tag, hn::Sub(hn::Load(ints, runs_ + i), hn::Set(ints, runs_[i])));
      const auto column = [&](const float* from, float* to) HWY_ATTR {
        hn::Store(hn::TableLookupLanes(hn::LoadU(tag, from + runs_[i]), lanes), tag, to + i);
      };
      const auto columns = [&](const auto& from, auto& to) HWY_ATTR {
        column(from.x, to.x);
        column(from.y, to.y);
        column(from.z, to.z);
      };
      columns(of_runs.a, of_samples.a);
      columns(of_runs.b, of_samples.b);
      columns(of_runs.c, of_samples.c);
    }
  }

  alignas(64) uint32_t faces_[padded_runs];
  alignas(64) int runs_[tile_side];
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
