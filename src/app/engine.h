#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "app/notes.h"
#include "base/progress.h"
#include "export/animation.h"
#include "export/labels/region_table.h"
#include "export/png_options.h"
#include "io/scene/scene_record.h"
#include "io/writers/mesh_finish.h"
#include "render/pipeline.h"

namespace isolens::app {

struct Picture {
  Image image;
  /// The counts of what was drawn. It holds no pixels.
  Frame counts;
};

struct NewPicture {
  std::filesystem::path path;
  Frame counts;
};

/// The counts and measures of one visible surface, in world units. The area leaves out caps.
struct SurfaceReport {
  /// The surface's place in the scene's list.
  size_t surface = 0;
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  uint64_t pieces = 0;
  MeshMeasures measures;
  bool is_smooth_label = false;
};

struct MeshRequest {
  MeshFinish finish;
  /// Otherwise each mesh is freed as soon as it has been measured.
  bool keeps_meshes = false;
};

struct MeasuredMeshes {
  /// Each shown label has become a surface of this scene, to which the rest refers.
  Scene scene;
  std::vector<SurfaceReport> reports;
  /// If they are kept, there is one for each surface, and a hidden one's is empty.
  std::vector<Mesh> meshes;
  Notes notes;
};

struct SceneMeshes {
  /// Each shown label has become a surface of this scene.
  Scene scene;
  /// There is one for each surface, and a hidden one's is empty.
  std::vector<Mesh> meshes;
};

struct MeasuredRegions {
  RegionTable table;
  Notes notes;
};

/// Does whatever needs a back end. It keeps what it made for the last scene, so a similar one costs only the
/// difference. One thread at a time may call it.
class Engine {
 public:
  explicit Engine(std::shared_ptr<kernels::Backend> backend) : pipeline_(std::move(backend)) {}

  /// Gives the whole picture in host memory.
  Picture render(const Scene& scene);

  /// Gives the meshes as finishing and saving need them. Labels that touch are smoothed together here, if the
  /// finish is to have `smoothing_passes`.
  SceneMeshes meshes(const Scene& scene, Progress& progress, int smoothing_passes = 0);
  /// Extracts, finishes and measures each visible surface. Throws UsageError if there is none.
  MeasuredMeshes measure(const Scene& given, const MeshRequest& request, Progress& progress);

  /// Measures the labels of the first label map, or with none, the pieces of the visible surfaces.
  MeasuredRegions measure_regions(const Scene& scene, const IntensitySource& intensity, Progress& progress);
  /// Measures each surface where it lies, on the back end, which is quicker than `measure`.
  std::vector<SurfaceSummary> summarise(const Scene& scene);

  /// Gives the hashes and the measures that a saved picture holds, and that an image test compares.
  SceneRecord record(const Scene& scene);

  // These return the counts of what was drawn, for `notes_on_picture`. A picture of any size streams to its
  // file.
  Frame save_picture(const Scene& scene, const std::filesystem::path& path, const PngOptions& options,
                     Progress& progress);
  /// Takes the first free name of stem-001.png, stem-002.png and so on.
  NewPicture save_new_picture(const Scene& scene, const std::filesystem::path& folder, std::string_view stem,
                              const PngOptions& options);
  Frame save_animation(const Scene& scene, const Animation& animation, const std::filesystem::path& path,
                       const PngOptions& options, Progress& progress);

  /// Writes the fragment arrays of the whole picture as an .npz file.
  void save_layers(const Scene& scene, const std::filesystem::path& path);

  /// A live picture stays in the back end's memory, and is picked from there.
  Pipeline& pipeline() { return pipeline_; }

 private:
  Pipeline pipeline_;
};

}  // namespace isolens::app
