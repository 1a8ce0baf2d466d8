#include "gui/model/screenshots.h"

#include <format>
#include <iostream>

#include "gui/model/render_worker.h"
#include "gui/model/text.h"
#include "io/scene/scene_file.h"
#include "io/writers/png.h"

namespace isolens::gui {

void Screenshots::save(const Scene& scene, RenderWorker& worker) {
  auto rendered = worker.submit([scene](Pipeline& pipeline) { return pipeline.render(scene).download(); });
  auto write = [pending = std::move(rendered), scene, place = folder.empty() ? "." : folder,
                embeds = embeds_scene, stem = screenshot_stem(scene.volumes.front()->name)]() mutable {
    // The terminal hears of it too, since the window may have closed by then.
    try {
      const Image image = pending.get();
      const std::string text = embeds ? scene_json(scene, record_scene(scene), place) : "";
      Saved saved{write_new_png(place, stem, image, text), image.width, image.height};
      std::cerr << std::format("isolens: saved {}\n", printable(saved.path.string()));
      return saved;
    } catch (const std::exception& error) {
      std::cerr << std::format("isolens: no screenshot was saved: {}\n", printable(cause_of(error)));
      throw;
    }
  };
  jobs_.emplace_back(std::move(write), wake_);
}

void Screenshots::report(Notices& notices) {
  for (; !jobs_.empty() && jobs_.front().is_done(); jobs_.pop_front()) {
    try {
      const Saved saved = jobs_.front().take();
      notices.post(Notice::Kind::success, "screenshot",
                   std::format("Saved a {} × {} screenshot", saved.width, saved.height), saved.path.string());
    } catch (const std::exception& error) {
      notices.post(Notice::Kind::error, "screenshot", "No screenshot was saved", cause_of(error));
    }
  }
}

std::string screenshot_stem(std::string_view volume_name) {
  constexpr size_t longest = 100;
  std::filesystem::path name(volume_name);
  if (ascii_lower_case(name.extension().string()) == ".gz") name = name.stem();
  std::string stem = printable(name.stem().string());
  if (stem.size() > longest) {
    size_t end = longest;
    while ((static_cast<uint8_t>(stem[end]) & 0xc0U) == 0x80) --end;  // Not inside a character.
    stem.resize(end);
  }
  for (char& character : stem) {
    if (std::string_view(R"(\/:*?"<>|)").find(character) != std::string_view::npos) character = '-';
  }
  stem.erase(0, stem.find_first_not_of(".- "));
  return stem.empty() ? "isolens" : stem;
}

}  // namespace isolens::gui
