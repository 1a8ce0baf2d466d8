// Takes the gradients of one slot of the fragment arrays to those of its vertices.
//
// It works on homogeneous vertices, so one set of formulas serves faces that pass the camera too.
#pragma once

#include "kernels/rendering_arrays.h"
#include "kernels/shared/raster/projected_edge.h"
#include "kernels/shared/raster/screen.h"

namespace isolens::kernels {

ISOLENS_SHARED void accumulate(ProjectedGradient& total, const ProjectedGradient& value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float4*>(&total), make_float4(value.x, value.y, value.z, value.w));
#else
  accumulate(total.x, value.x);
  accumulate(total.y, value.y);
  accumulate(total.z, value.z);
  accumulate(total.w, value.w);
#endif
}

/// A projected vertex, and its gradient so far.
struct BackwardCorner {
  /// The point is (x, y, w), as seen from the sample.
  Float3 point;
  float depth;
  Float3 of_point{};
  float of_depth = 0;

  ISOLENS_SHARED BackwardCorner(const Batch& batch, uint32_t vertex, Float2 sample) {
    const Projection& projection = batch.projection;
    const Float3 position = batch.mesh.positions[vertex];
    point = seen_from(Float3{projection.x(position), projection.y(position), projection.w(position)},
                      sample.x, sample.y);
    depth = projection.z(position);
  }

  ISOLENS_SHARED bool has_finite_gradient() const {
    return is_finite(of_point.x + of_point.y + of_point.z + of_depth);
  }
  ISOLENS_SHARED ProjectedGradient gradient(Float2 sample) const {
    return {of_point.x, of_point.y, of_depth, of_point.z - sample.x * of_point.x - sample.y * of_point.y};
  }
};

/// The gradient of `weights`, given that of `weights` over their sum.
ISOLENS_SHARED Float3 through_normalising(const Float3& weights, const Float3& gradient) {
  const float inverse_sum = 1 / (weights.x + weights.y + weights.z);
  const float mean = dot(weights, gradient) * inverse_sum;
  return (gradient - Float3{mean, mean, mean}) * inverse_sum;
}

struct BackwardFace {
  BackwardCorner a, b, c;

  /// Each area lies opposite its corner.
  ISOLENS_SHARED Float3 areas() const {
    return {cross(b.point, c.point).z, cross(c.point, a.point).z, cross(a.point, b.point).z};
  }

  /// A corner's weight is its area times w, and over z under perspective.
  ISOLENS_SHARED void add_interpolation(const Batch& batch, Float3 of_bary, float of_zbuf) {
    const bool perspective = batch.projection.perspective_correct;
    const bool uses_w = perspective || smallest(Float3{a.point.z, b.point.z, c.point.z}) > 0;
    const auto factor = [&](const BackwardCorner& corner) {
      if (perspective) return corner.point.z == corner.depth ? 1 : corner.point.z / corner.depth;
      return uses_w ? corner.point.z : 1;
    };
    const Float3 area = areas();
    const Float3 factors{factor(a), factor(b), factor(c)};
    const Float3 weights{area.x * factors.x, area.y * factors.y, area.z * factors.z};
    Float3 bary = weights * (1 / (weights.x + weights.y + weights.z));

    of_bary = of_bary + Float3{a.depth, b.depth, c.depth} * of_zbuf;
    if (batch.clip_barycentric) {
      const Float3 clipped{larger(bary.x, 0.0F), larger(bary.y, 0.0F), larger(bary.z, 0.0F)};
      const Float3 of_clipped = through_normalising(clipped, of_bary);
      of_bary = {bary.x > 0 ? of_clipped.x : 0, bary.y > 0 ? of_clipped.y : 0, bary.z > 0 ? of_clipped.z : 0};
      bary = clipped * (1 / (clipped.x + clipped.y + clipped.z));
    }
    const Float3 of_weights = through_normalising(weights, of_bary);

    const auto add = [&](int index, BackwardCorner& corner, BackwardCorner& next, BackwardCorner& last) {
      const float of_area = component(of_weights, index) * component(factors, index);
      next.of_point = next.of_point + Float3{last.point.y, -last.point.x, 0} * of_area;
      last.of_point = last.of_point + Float3{-next.point.y, next.point.x, 0} * of_area;
      const float of_w =
          uses_w ? component(of_weights, index) * component(area, index) / (perspective ? corner.depth : 1)
                 : 0;
      corner.of_point.z += of_w;
      corner.of_depth +=
          of_zbuf * component(bary, index) - (perspective ? of_w * component(factors, index) : 0);
    };
    add(0, a, b, c);
    add(1, b, c, a);
    add(2, c, a, b);
  }

  ISOLENS_SHARED void add_distance(float of_dists) {
    const Float3 area = areas();
    const float weight = smallest(area) > 0 || largest(area) < 0 ? -of_dists : of_dists;
    const ProjectedEdge<float> first(a.point, b.point);
    const ProjectedEdge<float> second(b.point, c.point);
    const ProjectedEdge<float> third(c.point, a.point);
    const Float3 distances{first.squared_distance(), second.squared_distance(), third.squared_distance()};
    if (distances.x == smallest(distances)) {
      first.add_gradient(weight, a.of_point, b.of_point);
    } else if (distances.y == smallest(distances)) {
      second.add_gradient(weight, b.of_point, c.of_point);
    } else {
      third.add_gradient(weight, c.of_point, a.of_point);
    }
  }
};

struct RasterBackward {
  Screen screen;
  const int32_t* index;
  FragmentGradients gradients;
  ProjectedGradient* of_projected;

  ISOLENS_SHARED void operator()(size_t slot) const {
    const int32_t primitive = index[slot];
    if (primitive < 0) return;
    const Batch& batch = screen.batch;
    const Float2 in_pixels =
        screen.position(screen.sample_at(slot / screen.viewport.layers % screen.viewport.sample_count()));
    const Float2 sample{-in_pixels.x / screen.pixels_per_ndc, -in_pixels.y / screen.pixels_per_ndc};
    const float of_zbuf = gradients.zbuf != nullptr ? gradients.zbuf[slot] : 0;
    const float of_dists = gradients.dists != nullptr ? gradients.dists[slot] : 0;

    if (batch.primitive == Primitive::points) {
      BackwardCorner point(batch, primitive, sample);
      // An edge of no length is its end.
      ProjectedEdge<float>(point.point, point.point).add_gradient(of_dists, point.of_point, point.of_point);
      point.of_depth = of_zbuf;
      point.of_point.z -= of_zbuf * batch.point_lift;
      accumulate(of_projected[primitive], point.gradient(sample));
      return;
    }

    const Face vertices = batch.mesh.faces[primitive];
    BackwardFace face{{batch, vertices.x, sample}, {batch, vertices.y, sample}, {batch, vertices.z, sample}};
    face.add_interpolation(batch, gradients.bary != nullptr ? gradients.bary[slot] : Float3{}, of_zbuf);
    if (of_dists != 0) face.add_distance(of_dists);
    // A face seen edge-on has no gradient.
    if (!face.a.has_finite_gradient() || !face.b.has_finite_gradient() || !face.c.has_finite_gradient())
      return;
    accumulate(of_projected[vertices.x], face.a.gradient(sample));
    accumulate(of_projected[vertices.y], face.b.gradient(sample));
    accumulate(of_projected[vertices.z], face.c.gradient(sample));
  }
};

}  // namespace isolens::kernels
