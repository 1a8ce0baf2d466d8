// Runs the real program, as a script would.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace isolens::test {

using Words = std::vector<std::string>;

struct Outcome {
  /// 128 plus the signal, if one ended the program.
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// An empty working directory, where the program runs with no display.
class Sandbox : public ScratchFolder {
 public:
  /// `variables` are NAME=VALUE. A stdout that is sent elsewhere is not read back.
  Outcome run(const Words& arguments, const Words& variables = {}, const std::string& stdout_path = {}) const;
  /// Adds --json, and requires success with one JSON object alone on stdout.
  nlohmann::json run_json(Words arguments) const;
  /// Renders to a.png, requires success, and returns the scene, which it saves as a.json.
  nlohmann::json render_scene(Words arguments, const std::string& size) const;

  /// Returns the names in the working directory, sorted.
  Words files() const;

 private:
  /// This is the program's home folder, and also holds what it prints.
  ScratchFolder home_;
};

/// An NRRD of 4x5x6 voxels of 1 x 2 x 3 mm, with its first voxel at (10, 20, 30). Each is -1000, but for a 0
/// at (1, 2, 3). At level -500 the surface is an octahedron of volume 1 mm^3 and area 7 mm^2.
std::string spike_nrrd();
/// The same grid with the value i + 100 frame, in two frames, and with no geometry.
std::string ramp_npy();
/// Frames of 24x24x24 doubles. `value_at` takes the distance from (11, 12, 10.5), the voxel's x, and the
/// frame.
std::string ball_npy(const std::function<double(double distance, int x, int frame)>& value_at,
                     int frames = 1);

}  // namespace isolens::test
