// Times from C++ the calls that benchmark.py times from torch, on the same data. It prints microseconds.
// usage: isolens-time-calls cpu|cuda FLOATS_FILE X Y Z LEVEL IMAGE_SIDE LAYERS POINT_RADIUS REPEATS
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/rendering.h"

namespace {

using namespace isolens::kernels;

constexpr int channels = 3;

template <class Work>
void print_median(const char* name, Backend& backend, int repeats, Work work) {
  std::vector<double> times;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    backend.run(work);
    times.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  std::printf("%s %.1f\n", name, times[times.size() / 2]);
}

void time_calls(const std::vector<std::string>& words) {
  const std::unique_ptr<Backend> owned = words.at(0) == "cuda" ? make_cuda_backend() : make_cpu_backend();
  Backend& backend = *owned;
  const std::shared_ptr<Memory> memory = backend.memory();
  const Int3 dims{std::stoi(words.at(2)), std::stoi(words.at(3)), std::stoi(words.at(4))};
  const SurfaceOptions options{.level = std::stod(words.at(5)), .edge_ids = true};
  const Viewport viewport =
      Viewport::whole(std::stoi(words.at(6)), std::stoi(words.at(6)), 1, std::stoi(words.at(7)));
  const int repeats = std::stoi(words.at(9));

  std::vector<float> values(static_cast<size_t>(dims.x) * dims.y * dims.z);
  if (!std::ifstream(words.at(1), std::ios::binary)
           .read(reinterpret_cast<char*>(values.data()),
                 static_cast<std::streamsize>(values.size() * sizeof(float))))
    throw std::runtime_error("cannot read " + words.at(1));
  DeviceVolume volume(backend, Voxels{values.data(), ScalarType::f32, dims});
  DeviceMesh mesh(memory);
  // A tensor's values may have changed, so torch's call must measure the bricks too.
  print_median("marching_cubes", backend, repeats, [&] {
    volume.refresh(backend);
    backend.extract(volume, options, mesh);
  });

  std::vector<Float3> positions = mesh.positions.download(mesh.size.vertices);
  for (Float3& point : positions) {
    const auto local = [](float place, int side) { return 2 * place / static_cast<float>(side - 1) - 1; };
    point = {local(point.x, dims.x), local(point.y, dims.y), local(point.z, dims.z) + 2};
  }
  Buffer<Float3> in_view(memory);
  in_view.upload(positions);
  Batch batch{.mesh = {.positions = in_view.data(), .faces = mesh.faces.data(), .capacity = mesh.size}};
  const size_t slots = viewport.fragment_count();
  const Buffer<int32_t> index(memory, slots);
  const Buffer<float> zbuf(memory, slots);
  const Buffer<float> dists(memory, slots);
  const Buffer<Float3> bary(memory, slots);
  print_median("rasterize_meshes", backend, repeats, [&] {
    backend.rasterize(batch, viewport, {index.data(), zbuf.data(), bary.data(), dists.data()});
  });

  batch.primitive = Primitive::points;
  batch.point_radius = std::stof(words.at(8));
  print_median("rasterize_points", backend, repeats, [&] {
    backend.rasterize(batch, viewport, {index.data(), zbuf.data(), nullptr, dists.data()});
  });

  const Buffer<float> image(memory, viewport.sample_count() * channels);
  const CompositeInputs<float> inputs{{index.data(), viewport.sample_count(), viewport.layers},
                                      dists.data(),
                                      &in_view.data()->x,
                                      positions.size(),
                                      channels};
  print_median("alpha_composite", backend, repeats, [&] { composite(backend, inputs, image.data()); });
}

}  // namespace

int main(int argc, char** argv) {
  try {
    time_calls({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
