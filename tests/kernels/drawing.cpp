#include "tests/kernels/drawing.h"

#include <utility>

namespace isolens::testing {

uint64_t HostFragments::hash() const { return hash_bytes(index, zbuf, bary, dists); }

Drawing::Drawing(Backend& backend, const HostMesh& mesh, const std::vector<float>& point_radii)
    : backend_(backend),
      size_{static_cast<uint32_t>(mesh.positions.size()), static_cast<uint32_t>(mesh.faces.size())},
      positions_(backend.memory()),
      normals_(backend.memory()),
      faces_(backend.memory()),
      radii_(backend.memory()),
      index_(backend.memory()),
      zbuf_(backend.memory()),
      dists_(backend.memory()),
      bary_(backend.memory()) {
  positions_.upload(mesh.positions);
  normals_.upload(mesh.normals);
  faces_.upload(mesh.faces);
  radii_.upload(point_radii);
}

void Drawing::bind(Batch& batch) const {
  batch.mesh = {positions_.data(), normals_.data(), faces_.data(), nullptr, size_};
  batch.point_radii = radii_.data();
}

HostFragments Drawing::rasterize(Batch batch, const Viewport& viewport) {
  bind(batch);
  const size_t count = viewport.fragment_count();
  const size_t bary_count = batch.primitive == Primitive::triangles ? count : 0;
  backend_.run([&] {
    backend_.rasterize(
        batch, viewport,
        {index_.reserve(count), zbuf_.reserve(count), bary_.reserve(bary_count), dists_.reserve(count)});
  });
  return {index_.download(count), zbuf_.download(count), bary_.download(bary_count), dists_.download(count)};
}

std::vector<Rgba8> Drawing::picture(Batch batch, const Viewport& viewport) {
  bind(batch);
  const Buffer<Fragment> fragments(backend_.memory(), viewport.fragment_count());
  const Buffer<Rgba8> pixels(backend_.memory(), viewport.rect.area());
  const Material orange{{0.9F, 0.4F, 0.1F}, viewport.layers > 1 ? 0.4F : 1};
  Buffer<Material> materials(backend_.memory());
  materials.upload({&orange, 1});
  backend_.run([&] {
    backend_.draw(batch, 0, viewport, fragments.data());
    backend_.shade({.fragments = fragments.data(),
                    .viewport = viewport,
                    .materials = materials.data(),
                    .backdrop = {.alpha = 0},
                    .pixels = pixels.data()});
  });
  return pixels.download(viewport.rect.area());
}

std::vector<Float3> Drawing::position_gradients(Batch batch, const Viewport& viewport,
                                                const HostFragments& gradients,
                                                ProjectionGradient* of_projection) {
  bind(batch);
  const OnDevice index(backend_, gradients.index);
  const OnDevice zbuf(backend_, gradients.zbuf);
  const OnDevice bary(backend_, gradients.bary);
  const OnDevice dists(backend_, gradients.dists);
  const OnDevice<ProjectedGradient> of_projected(backend_, size_.vertices);
  const OnDevice<Float3> of_positions(backend_, size_.vertices);
  const OnDevice<ProjectionGradient> of_rows(backend_, 1);
  backend_.run([&] {
    rasterize_backward(backend_, batch, index.count / viewport.fragment_count(), viewport, index.data(),
                       {zbuf.data(), bary.data(), dists.data()}, of_projected.data());
    project_backward(backend_, batch, of_projected.data(), of_positions.data(), of_rows.data());
  });
  if (of_projection != nullptr) *of_projection = of_rows.read().front();
  return of_positions.read();
}

std::vector<int> Drawing::coverage_counts(Batch batch, const Viewport& viewport) {
  std::vector<int> counts(viewport.sample_count());
  for (batch.range = {0, 1}; batch.range.first < size_.faces; ++batch.range.first) {
    const HostFragments fragments = rasterize(batch, viewport);
    for (size_t i = 0; i < counts.size(); ++i) counts[i] += fragments.index[i] >= 0 ? 1 : 0;
  }
  return counts;
}

HostMesh random_faces(Random& random, int count, float spread, float largest_face) {
  std::vector<Float3> corners;
  for (int face = 0; face < count; ++face) {
    const Float3 centre{random.uniform(-spread, spread), random.uniform(-spread, spread),
                        random.uniform(1, 3)};
    const float size = largest_face * random.uniform(0.05F, 1) * random.uniform(0.05F, 1);
    for (int i = 0; i < 3; ++i)
      corners.push_back(centre +
                        Float3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)} * size);
  }
  return triangle_soup(corners);
}

HostMesh triangle_soup(std::vector<Float3> positions) {
  HostMesh mesh{.positions = std::move(positions)};
  mesh.normals.assign(mesh.positions.size(), {0, 0, -1});
  for (uint32_t first = 0; first + 2 < mesh.positions.size(); first += 3)
    mesh.faces.push_back({first, first + 1, first + 2});
  return mesh;
}

HostMesh unit_sphere(int side) {
  HostMesh mesh = extract(*make_cpu_backend(), blob({side, side, side}).voxels(), {});
  const float centre = static_cast<float>(side - 1) / 2;
  for (Float3& position : mesh.positions)
    position = (position - Float3{centre, centre, centre}) * (1 / (centre * std::sqrt(0.9F)));
  return mesh;
}

Projection perspective(float distance, float focal, float near_plane) {
  const LinearForm depth{{0, 0, 1}, distance};
  return {{{focal, 0, 0}, 0}, {{0, focal, 0}, 0}, depth, depth, near_plane, true};
}

}  // namespace isolens::testing
