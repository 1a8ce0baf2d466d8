#include "io/derive/differences.h"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/filters/sample_voxels.h"
#include "volume/positions.h"
#include "volume/sources/computed_source.h"

namespace isolens {
namespace {

/// The derivative at a voxel is a weighted sum over three voxels of its row.
struct Stencil {
  glm::ivec3 places;
  glm::dvec3 weights;
};

/// It is the slope of the parabola through the three, so it is of second order at the ends and on uneven
/// grids too.
Stencil stencil_at(const VolumeInfo& volume, int axis, int voxel) {
  const int count = volume.dims[axis];
  if (volume.is_periodic) return {{(voxel + count - 1) % count, voxel, (voxel + 1) % count}, {-0.5, 0, 0.5}};
  const auto position = [&](int place) {
    return even_position(volume, glm::min(glm::ivec3(place), volume.dims - 1))[axis] -
           even_position(volume, glm::min(glm::ivec3(voxel), volume.dims - 1))[axis];
  };
  if (count == 2) return {{0, 0, 1}, glm::dvec3(0, -1, 1) / (position(1) - position(0))};
  Stencil stencil{std::clamp(voxel, 1, count - 2) + glm::ivec3(-1, 0, 1), {}};
  for (int own = 0; own < 3; ++own) {
    const double here = position(stencil.places[own]);
    const double first = position(stencil.places[(own + 1) % 3]);
    const double second = position(stencil.places[(own + 2) % 3]);
    stencil.weights[own] = -(first + second) / ((here - first) * (here - second));
  }
  return stencil;
}

class Differences {
 public:
  explicit Differences(const VolumeInfo& volume)
      : to_world_(glm::transpose(glm::inverse(glm::dmat3(volume.index_to_world)))) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int voxel = 0; voxel < volume.dims[axis]; ++voxel)
        stencils_[axis].push_back(stencil_at(volume, axis, voxel));
    }
  }

  glm::dvec3 gradient(const kernels::Voxels& voxels, const glm::ivec3& voxel) const {
    glm::dvec3 slopes(0);
    for (int axis = 0; axis < 3; ++axis) {
      const Stencil& stencil = stencils_[axis][voxel[axis]];
      glm::ivec3 other = voxel;
      for (int term = 0; term < 3; ++term) {
        other[axis] = stencil.places[term];
        slopes[axis] += stencil.weights[term] * kernels::voxel_value(voxels, {other.x, other.y, other.z});
      }
    }
    return to_world_ * slopes;
  }

 private:
  glm::dmat3 to_world_;
  std::array<std::vector<Stencil>, 3> stencils_;
};

/// Each column is the gradient of one component.
double derive_from(const glm::dmat3& slopes, Derivation derivation) {
  if (derivation == Derivation::gradient) return glm::length(slopes[0]);
  if (derivation == Derivation::divergence) return slopes[0].x + slopes[1].y + slopes[2].z;
  if (derivation == Derivation::vorticity)
    return glm::length(
        glm::dvec3(slopes[2].y - slopes[1].z, slopes[0].z - slopes[2].x, slopes[1].x - slopes[0].y));
  // Half of the squared rotation less the squared strain comes to this.
  const glm::dmat3 squared = slopes * slopes;
  return -(squared[0].x + squared[1].y + squared[2].z) / 2;
}

}  // namespace

Volume derived_field(const std::shared_ptr<const Volume>& volume, Derivation derivation) {
  VolumeInfo info = with_real_values(*volume);
  const int components = needs_vectors(derivation) ? 3 : 1;
  if (components > 1) {
    info.frames = volume->time_steps();
    info.channels = std::vector<Channel>(1);
    info.channel_stride = 1;
    info.frame_names = info.step_names;
    if (std::ssize(info.frame_names) != info.frames) info.frame_names.clear();
  }
  info.derivation = derivation;
  info.quantity = Quantity::intensities;
  info.preset_surfaces.clear();
  info.cell_spreads.clear();
  info.segments.clear();
  info.has_label_layers = false;
  const auto differences = std::make_shared<const Differences>(*volume);
  const auto of_frame = [=](const FrameId& frame, const Progress& progress) -> RowFunction {
    std::array<FrameVoxels, 3> held;
    for (int component = 0; component < components; ++component)
      held[component] = volume->stream_frame(
          components > 1 ? volume->frame_at(frame.number, component) : frame.number, progress);
    return [=](const glm::ivec3& first, std::span<double> values) {
      glm::dmat3 slopes(0);
      for (size_t x = 0; x < values.size(); ++x) {
        for (int component = 0; component < components; ++component)
          slopes[component] = differences->gradient(held[component].voxels(), first + glm::ivec3(x, 0, 0));
        // The grid has been turned to LPS, but the components are still along the file's axes.
        if (components > 1 && volume->is_lps && volume->is_stored_as_ras)
          slopes = {-slopes[0], -slopes[1], slopes[2]};
        values[x] = derive_from(slopes, derivation);
      }
    };
  };
  return Volume(info, computed_source(info, volume, of_frame));
}

}  // namespace isolens
