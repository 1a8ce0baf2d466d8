// Surfaces from borrowed arrays, from arrays that change in place, and from series that stay in their files.
#include "render/voxels/voxel_cache.h"

#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <glm/geometric.hpp>

#include "base/bad_data.h"
#include "base/errors.h"
#include "tests/support/backends.h"
#include "volume/sources/borrowed_array.h"

namespace isolens {
namespace {

using kernels::Backend;
using kernels::Buffer;
using testing::BackendPointer;

constexpr glm::ivec3 dims(37, 21, 26);
const VolumeInfo ball_info{.dims = dims, .type = ScalarType::f32, .slope = 2, .intercept = 1};

/// The values are 1 within `radius` of a point near the middle, and 0 elsewhere.
std::vector<float> ball(double radius, bool is_z_fastest = false) {
  std::vector<float> values(ball_info.voxels_per_frame());
  for (int i = 0; i < std::ssize(values); ++i) {
    const glm::ivec3 voxel = is_z_fastest ? glm::ivec3(i / dims.z / dims.y, i / dims.z % dims.y, i % dims.z)
                                          : glm::ivec3(i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y);
    values[i] = glm::distance(glm::dvec3(voxel), glm::dvec3(15, 10, 12)) < radius ? 1 : 0;
  }
  return values;
}

BorrowedArray array_at(const float* data, bool is_z_fastest) {
  if (!is_z_fastest) return {data};
  return {data, ArrayStrides{glm::i64vec3(dims.y * dims.z, dims.z, 1) * int64_t{sizeof(float)}}};
}

std::shared_ptr<Volume> owned_ball(double radius) {
  auto volume = std::make_shared<Volume>(ball_info);
  std::ranges::copy(ball(radius), reinterpret_cast<float*>(volume->allocate_voxels()));
  return volume;
}

/// A borrowed array needs a back end of its own to download with.
BackendPointer another(const Backend& backend) {
  return backend.memory()->is_host() ? kernels::make_cpu_backend() : kernels::make_cuda_backend();
}

std::vector<kernels::Float3> vertices_of(Backend& backend, const PreparedVoxels& voxels) {
  kernels::DeviceMesh mesh(backend.memory());
  backend.run([&] { voxels.queue_extraction(backend, {.level = 2}, mesh); });
  return mesh.positions.download(mesh.size.vertices);
}

/// Passes on what a source gives, and counts the reads that go through the host.
class CountedSource final : public VoxelSource {
 public:
  explicit CountedSource(std::shared_ptr<VoxelSource> source)
      : VoxelSource(ball_info), source_(std::move(source)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    ++reads;
    source_->read(frame, box, destination, progress);
  }
  std::optional<DeviceFrame> device_frame(const FrameId& frame) const override {
    return source_->device_frame(frame);
  }

  mutable int reads = 0;

 private:
  std::shared_ptr<VoxelSource> source_;
};

/// It stands for a series in files, whose last frame cannot be read.
class BlankSeries final : public VoxelSource {
 public:
  explicit BlankSeries(const VolumeInfo& info) : VoxelSource(info), last_(info.frames - 1) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& /*progress*/) const override {
    if (frame.number == last_) throw BadData("it has changed");
    std::fill_n(destination, box.count(), std::byte{0});
  }
  bool is_on_demand() const override { return true; }

 private:
  int last_;
};

TEST_ON_BOTH_BACKENDS("An array in the back end's memory never goes through the host", "[borrowed]") {
  const bool is_z_fastest = GENERATE(false, true);
  const double smoothing = GENERATE(0.0, 1.5);
  const bool wraps = GENERATE(false, true);
  CAPTURE(is_z_fastest, smoothing, wraps);
  Buffer<float> array(backend->memory());
  array.upload(ball(8, is_z_fastest));
  const auto source = std::make_shared<CountedSource>(
      borrow_device_array(ball_info, array_at(array.data(), is_z_fastest), another(*backend)));
  const VoxelRecipe borrowed{std::make_shared<Volume>(ball_info, source), 0, wraps, smoothing};
  const VoxelRecipe owned{owned_ball(8), 0, wraps, smoothing};

  VoxelCache cache(*backend);
  const auto expected = vertices_of(*backend, *cache.get(owned));
  CHECK(expected.size() > 500);
  CHECK(std::ranges::equal(vertices_of(*backend, *cache.get(borrowed)), expected));
  CHECK((cache.get(borrowed.plain())->device_volume().voxels().data == array.data()) == !is_z_fastest);

  kernels::VoxelBox slab = owned.whole_box();
  slab.first.z = 8;
  slab.dims.z = 9;
  const auto expected_in_slab = vertices_of(*backend, PreparedVoxels(*backend, owned, slab));
  CHECK(expected_in_slab.size() > 100);
  CHECK(
      std::ranges::equal(vertices_of(*backend, PreparedVoxels(*backend, borrowed, slab)), expected_in_slab));
  CHECK(source->reads == 0);
}

TEST_ON_BOTH_BACKENDS("A change in place reaches every kind of prepared voxels", "[borrowed]") {
  const bool is_on_host = GENERATE(false, true);
  const bool is_z_fastest = GENERATE(false, true);
  CAPTURE(is_on_host, is_z_fastest);
  Buffer<float> array(is_on_host ? kernels::make_cpu_backend()->memory() : backend->memory());
  array.upload(ball(4, is_z_fastest));
  const BorrowedArray borrowed = array_at(array.data(), is_z_fastest);
  const auto volume = std::make_shared<const Volume>(
      ball_info, is_on_host ? borrow_host_array(ball_info, borrowed)
                            : borrow_device_array(ball_info, borrowed, another(*backend)));
  // The voxels of the ball have the value 3.
  const auto recipes_of = [](const std::shared_ptr<const Volume>& source) {
    return std::vector<VoxelRecipe>{{source}, {.volume = source, .smoothing = 1}, {source, 0, false, 1, 3.0}};
  };

  VoxelCache cache(*backend);
  for (const double radius : {4, 9}) {
    array.upload(ball(radius, is_z_fastest));
    volume->mark_changed();
    const std::vector<VoxelRecipe> recipes = recipes_of(volume);
    const std::vector<VoxelRecipe> owned = recipes_of(owned_ball(radius));
    cache.keep(recipes, {volume});
    for (size_t kind = 0; kind < recipes.size(); ++kind) {
      CAPTURE(radius, kind);
      const auto expected = vertices_of(*backend, *VoxelCache(*backend).get(owned[kind]));
      CHECK(expected.size() > 100);
      CHECK(std::ranges::equal(vertices_of(*backend, *cache.get(recipes[kind])), expected));
    }
    CHECK_FALSE(cache.drop_spare());
  }
}

TEST_CASE("The CPU reads a contiguous array on the host in place", "[borrowed]") {
  const BackendPointer backend = kernels::make_cpu_backend();
  const std::vector<float> values = ball(8);
  const VoxelRecipe recipe{
      std::make_shared<Volume>(ball_info, borrow_host_array(ball_info, {values.data()}))};
  CHECK(VoxelCache(*backend).get(recipe)->device_volume().voxels().data == values.data());
}

TEST_CASE("An array on the GPU is read after the work in its stream, and the CPU can show it",
          "[borrowed][gpu]") {
  const BackendPointer caller = testing::cuda_or_skip();
  const BackendPointer backend = GENERATE(false, true) ? another(*caller) : kernels::make_cpu_backend();
  CAPTURE(backend->name());
  Buffer<float> next(caller->memory());
  next.upload(ball(8));
  Buffer<float> array(caller->memory());
  array.upload(ball(4));
  const Buffer<std::byte> ballast(caller->memory(), size_t{256} << 20);
  const auto volume = std::make_shared<const Volume>(
      ball_info, borrow_device_array(ball_info, {array.data()}, another(*caller), caller->stream()));
  const auto next_voxels =
      kernels::StridedVoxels::contiguous({next.data(), ScalarType::f32, ball_info.grid()});
  VoxelCache cache(*backend);
  // Loading a kernel can wait for every stream, so each is used once beforehand.
  caller->run([&] { gather_voxels(*caller, next_voxels, ballast.data()); });
  const auto expected = vertices_of(*backend, *cache.get({owned_ball(8)}));
  CHECK(vertices_of(*backend, *cache.get({volume})).size() < expected.size());

  // The write is queued behind much other work, so a read that did not wait would see the smaller ball.
  for (int turn = 0; turn < 200; ++turn) caller->memory()->clear(ballast.data(), ballast.capacity());
  gather_voxels(*caller, next_voxels, array.data());
  volume->mark_changed();
  CHECK(std::ranges::equal(vertices_of(*backend, *cache.get({volume})), expected));
}

TEST_CASE("Playing a series that is read on demand keeps few of its frames", "[on-demand]") {
  const BackendPointer backend = kernels::make_cpu_backend();
  const VolumeInfo info{.source = "series", .dims = {128, 128, 128}, .frames = 40, .type = ScalarType::u8};
  const auto volume = std::make_shared<const Volume>(info, std::make_shared<BlankSeries>(info));
  VoxelCache cache(*backend);
  for (int frame = 0; frame + 1 < info.frames; ++frame) {
    cache.keep({{volume, frame}}, {volume});
    cache.get({volume, frame});
    cache.load_ahead({{volume, frame + 1}});
  }
  size_t held = 0;
  for (int frame = 0; frame < info.frames; ++frame) held += volume->loaded_frame(frame) ? 1 : 0;
  CHECK(held > 2);
  CHECK(held * info.bytes_per_frame() < size_t{24} << 20);
  CHECK_THROWS_AS(cache.get({volume, info.frames - 1}), InputError);
}

}  // namespace
}  // namespace isolens
