#include "fit/picture_gradient.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "render/to_kernel.h"

namespace isolens::fit {
namespace {

using kernels::Float3;

/// A rim is drawn where the depth steps by this many pixel widths.
constexpr double least_step = 3;
/// The rim's alpha falls by a quarter across its pixel, where the true edge's falls by one.
constexpr float rim_gain = 3;

glm::dvec3 to_glm(const Float3& vector) { return {vector.x, vector.y, vector.z}; }

glm::dmat3 to_glm(const kernels::Matrix3<float>& matrix) {
  return glm::transpose(glm::dmat3(to_glm(matrix.x), to_glm(matrix.y), to_glm(matrix.z)));
}

float pixel_in_ndc(const Scene& scene) {
  return 2.0F / static_cast<float>(std::min(scene.width, scene.height));
}

/// How much the loss changes for a batch's projection and normal matrix, to first order and up to a constant.
double weigh(const kernels::Batch& batch, const kernels::ProjectionGradient& of_projection,
             const glm::dmat3& of_normal_to_view) {
  const kernels::Projection& projection = batch.projection;
  const std::array rows{projection.x, projection.y, projection.z, projection.w};
  double sum = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    const double* of_row = of_projection.rows[row];
    sum +=
        glm::dot(to_glm(rows[row].slope), {of_row[0], of_row[1], of_row[2]}) + rows[row].offset * of_row[3];
  }
  const glm::dmat3 normal_to_view = to_glm(batch.normal_to_view);
  for (int column = 0; column < 3; ++column)
    sum += glm::dot(normal_to_view[column], of_normal_to_view[column]);
  return sum;
}

}  // namespace

PictureGradient::PictureGradient(kernels::Backend& backend, Scene scene)
    : backend_(backend), scene_(std::move(scene)) {
  memory_->clear(of_distances_.data(), 2 * pixels_ * sizeof(float));
  const Float3 background = to_kernel(to_linear(scene_.background));
  memory_->copy(colours_.data() + 2 * pixels_, &background, sizeof(background));
}

kernels::LightingInputs PictureGradient::lighting() const {
  return {{faces_.data(), 2 * pixels_},
          bary_.data(),
          batch_.mesh,
          batch_.normal_to_view,
          to_kernel(to_linear(estimate_.colour))};
}

kernels::SilhouetteInputs PictureGradient::rim_edges() const {
  return {{faces_.data(), pixels_}, distances_.data(), batch_.blur_radius};
}

kernels::CompositeInputs<float> PictureGradient::layers() const {
  return {{layer_slots_.data(), pixels_, 2}, alphas_.data(), &colours_.data()->x, 2 * pixels_ + 1};
}

void PictureGradient::linearise(const Estimate& estimate) {
  estimate_ = estimate;
  const Scene scene = with_estimate(scene_, estimate);
  surface_.extract(scene);
  const kernels::Batch sharp = surface_.batch(scene);
  batch_ = sharp;
  batch_.blur_radius = pixel_in_ndc(scene) * pixel_in_ndc(scene);
  batch_.clip_barycentric = true;
  turn_normals();
  backend_.run([&] {
    for (const size_t first : {size_t{0}, pixels_}) {
      backend_.rasterize(
          first == 0 ? batch_ : sharp, viewport_,
          {faces_.data() + first, depths_.data() + first, bary_.data() + first, distances_.data() + first});
    }
    light_fragments(backend_, lighting(), colours_.data());
    blend_silhouette(backend_, rim_edges(), rim_alphas_.data());
  });
  stack_layers(scene);

  const size_t vertices = surface_.mesh().size.vertices;
  edges_ = surface_.mesh().edge_ids.download(vertices);
  of_projected_.reserve(vertices, vertices / 8);
  of_positions_.reserve(vertices, vertices / 8);
  of_normals_.reserve(vertices, vertices / 8);
}

void PictureGradient::turn_normals() {
  // Near the silhouette a front face's normals may point a little away.
  constexpr float clearly_away = 0.25F;
  normals_ = surface_.mesh().normals.download(surface_.mesh().size.vertices);
  for (Float3& normal : normals_) {
    if (dot(batch_.normal_to_view.z, normal) > clearly_away) normal = normal * -1.0F;
  }
  lit_normals_.reserve(normals_.size(), normals_.size() / 8);
  lit_normals_.upload(normals_);
  batch_.mesh.normals = lit_normals_.data();
}

/// extract_backward moves the vertices alone. A vertex that slides along its edge also gets another normal.
double PictureGradient::through_normals_to_level(std::span<const Float3> of_normals) const {
  const kernels::Voxels voxels = surface_.host_voxels();
  const kernels::Extraction extraction = plan_extraction(voxels, surface_.options());
  double sum = 0;
  kernels::with_stored_type(voxels.type, [&]<class Stored>(Stored) {
    for (size_t vertex = 0; vertex < edges_.size() && !extraction.is_label; ++vertex) {
      const kernels::EdgeId& edge = edges_[vertex];
      const kernels::Int3 upper = edge.voxel + kernels::along(edge.axis, 1);
      if (of_normals[vertex] == Float3{} || !extraction.is_present(edge.voxel) ||
          !extraction.is_present(upper))
        continue;
      const Stored* lower = static_cast<const Stored*>(voxels.data) + extraction.grid.offset(edge.voxel);
      const auto value_of = [](Stored stored) -> double { return kernels::to_real(stored); };
      const auto outward_at = [&](double fraction) {
        const auto values = kernels::read_edge<false>(extraction.grid, lower, edge, value_of);
        return to_glm(extraction.gradient_to_normal *
                      kernels::convert<float>(values.gradient(upper - edge.voxel, fraction)));
      };
      const double rise = value_of(lower[extraction.grid.offset(upper - edge.voxel)]) - value_of(*lower);
      const double fraction = (extraction.level - value_of(*lower)) / rise;
      constexpr double nudge = 1.0 / 64;
      const glm::dvec3 before = glm::normalize(outward_at(fraction - nudge));
      const glm::dvec3 turn = (glm::normalize(outward_at(fraction + nudge)) - before) *
                              glm::sign(glm::dot(before, to_glm(normals_[vertex])));
      const double part = glm::dot(to_glm(of_normals[vertex]), turn) / (2 * nudge * rise * voxels.slope);
      if (std::isfinite(part)) sum += part;
    }
  });
  return sum;
}

void PictureGradient::stack_layers(const Scene& scene) {
  const std::vector<int32_t> faces = faces_.download(2 * pixels_);
  const std::vector<float> depths = depths_.download(2 * pixels_);
  const std::vector<float> rim_alphas = rim_alphas_.download(pixels_);
  const double pixel_width =
      pixel_in_ndc(scene) * place_camera(scene.camera(), bounding_sphere(scene)).half_extent;
  const double least_depth_step = least_step * pixel_width / Lens(scene).depth_unit();

  std::vector<int32_t> slots;
  std::vector<float> alphas;
  for (size_t rim = 0; rim < pixels_; ++rim) {
    const size_t under = pixels_ + rim;
    const bool is_empty = faces[under] < 0;
    const bool has_rim = faces[rim] >= 0 && (is_empty || depths[under] - depths[rim] > least_depth_step);
    slots.insert(slots.end(), {has_rim ? static_cast<int32_t>(rim) : -1,
                               static_cast<int32_t>(is_empty ? 2 * pixels_ : under)});
    alphas.insert(alphas.end(), {rim_alphas[rim], 1});
  }
  layer_slots_.upload(slots);
  alphas_.upload(alphas);
}

void PictureGradient::pull_back_to_slots(const LinearImage& of_pixels) {
  of_pixels_.upload(of_pixels.pixels);
  backend_.run([&] {
    composite_backward(backend_, layers(), &of_pixels_.data()->x, of_alphas_.data(), &of_colours_.data()->x);
  });

  std::vector<float> of_rims = of_alphas_.download(2 * pixels_);
  for (size_t pixel = 0; pixel < pixels_; ++pixel) of_rims[pixel] = of_rims[2 * pixel] * rim_gain;
  of_rims.resize(pixels_);
  rim_alphas_.upload(of_rims);
  backend_.run([&] {
    blend_silhouette_backward(backend_, rim_edges(), rim_alphas_.data(), of_distances_.data());
    light_fragments_backward(backend_, lighting(), of_colours_.data(), of_bary_.data(), of_normals_.data());
  });
}

Step PictureGradient::pull_back(const LinearImage& of_pixels) {
  if (normals_.empty()) return {};
  pull_back_to_slots(of_pixels);
  backend_.run([&] {
    rasterize_backward(backend_, batch_, 2, viewport_, faces_.data(),
                       {.bary = of_bary_.data(), .dists = of_distances_.data()}, of_projected_.data());
    project_backward(backend_, batch_, of_projected_.data(), of_positions_.data(), of_projection_.data());
    extract_backward(backend_, surface_.volume(), surface_.options(), surface_.mesh(), of_positions_.data(),
                     of_level_.data(), nullptr);
  });

  // The lights follow the camera, so a turn also changes every normal as they see it.
  const std::vector<Float3> of_normals = of_normals_.download(normals_.size());
  glm::dmat3 of_turn(0);
  for (size_t vertex = 0; vertex < normals_.size(); ++vertex) {
    if (of_normals[vertex] != Float3{})
      of_turn += glm::outerProduct(to_glm(of_normals[vertex]), to_glm(normals_[vertex]));
  }
  Step gradient = to_freedoms(of_projection_.download(1).front(), to_glm(batch_.normal_to_view) * of_turn);
  gradient[raise_level] = of_level_.download(1).front() + through_normals_to_level(of_normals);
  return gradient;
}

/// The few numbers between the freedoms and the matrices are differentiated numerically.
Step PictureGradient::to_freedoms(const kernels::ProjectionGradient& of_projection,
                                  const glm::dmat3& of_normal_to_view) const {
  constexpr double nudge = 1.0 / 256;
  const BoundingSphere bounds = bounding_sphere(scene_);
  Step gradient{};
  for (int freedom = 0; freedom < raise_level; ++freedom) {
    for (const double sign : {-1.0, 1.0}) {
      Step step{};
      step[freedom] = sign * nudge;
      const kernels::Batch batch = surface_.batch(with_estimate(scene_, moved(estimate_, step, bounds)));
      gradient[freedom] += weigh(batch, of_projection, of_normal_to_view) * sign / (2 * nudge);
    }
  }
  return gradient;
}

}  // namespace isolens::fit
