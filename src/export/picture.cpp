#include "export/picture.h"

#include <utility>

#include "export/surface_measures.h"
#include "io/scene/scene_file.h"

namespace isolens {

std::string embedded_scene(Pipeline& pipeline, const Scene& scene, const std::filesystem::path& folder) {
  return scene_json(scene, measured_record(pipeline, scene), folder);
}

PngSource picture_source(Pipeline& pipeline, const Scene& scene, std::string scene_text,
                         std::function<void(double)> report, Frame* counts) {
  auto draw = [&pipeline, &scene, report = std::move(report), counts](const TakeRows& take) {
    double done = 0;
    const Frame frame = pipeline.render_rows(scene, [&](const Image& rows) {
      take(rows.pixels);
      done += rows.height;
      if (report) report(done / scene.height);
    });
    if (counts != nullptr) *counts = frame;
  };
  return {scene.width, scene.height, std::move(draw), std::move(scene_text)};
}

Image render_image(Pipeline& pipeline, const Scene& scene, Frame* counts) {
  Image image{scene.width, scene.height};
  image.pixels.reserve(static_cast<size_t>(scene.width) * scene.height);
  picture_source(pipeline, scene, {}, {}, counts).draw([&](std::span<const Colour> rows) {
    image.pixels.insert(image.pixels.end(), rows.begin(), rows.end());
  });
  return image;
}

Frame save_picture(Pipeline& pipeline, const Scene& scene, const std::filesystem::path& path,
                   const PngOptions& options, Progress& progress) {
  Frame counts;
  std::string text = options.embeds_scene ? embedded_scene(pipeline, scene, path.parent_path()) : "";
  const auto report = [&](double share) { progress.report(share); };
  PngSource source = picture_source(pipeline, scene, std::move(text), report, &counts);
  source.dots_per_inch = options.dots_per_inch;
  stream_png(path, source);
  return counts;
}

}  // namespace isolens
