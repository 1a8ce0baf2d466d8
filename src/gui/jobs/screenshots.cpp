#include "gui/jobs/screenshots.h"

#include <fmt/format.h>

#include <iostream>

#include "base/errors.h"
#include "gui/common/text.h"
#include "gui/picture/render_worker.h"
#include "gui/session/scene_queries.h"
#include "io/decode/text.h"

namespace isolens::gui {

void Screenshots::save(const Scene& scene, RenderWorker& worker) {
  auto saving = worker.submit(
      [scene, place = folder, embeds = embeds_scene && can_be_stored(scene)](app::Engine& engine) {
        const std::string stem = screenshot_stem(scene.first_volume()->name);
        return Saved{engine.save_new_picture(scene, place, stem, {.embeds_scene = embeds}).path, scene.width,
                     scene.height};
      });
  auto announce = [pending = std::move(saving)]() mutable {
    // The terminal hears of it too, since the window may have closed by then.
    try {
      Saved saved = pending.get();
      std::cerr << fmt::format("isolens: saved {}\n", printable(saved.path.string()));
      return saved;
    } catch (const std::exception& error) {
      std::cerr << fmt::format("isolens: no screenshot was saved: {}\n", printable(cause_of(error)));
      throw;
    }
  };
  jobs_.emplace_back(std::move(announce), wake_);
}

void Screenshots::report(Notices& notices) {
  for (; !jobs_.empty() && jobs_.front().is_done(); jobs_.pop_front()) {
    try {
      const Saved saved = jobs_.front().take();
      notices.post(Notice::Kind::success, "screenshot",
                   fmt::format("Saved a {} × {} screenshot", saved.width, saved.height), saved.path.string());
    } catch (const OutputError& error) {
      notices.post(Notice::Kind::error, "screenshot", "No screenshot was saved",
                   cause_of(error) + ". The File menu chooses another folder for screenshots.");
    } catch (const std::exception& error) {
      notices.post(Notice::Kind::error, "screenshot", "No screenshot was saved", cause_of(error));
    }
  }
}

std::string screenshot_stem(std::string_view volume_name) {
  constexpr size_t longest = 100;
  std::filesystem::path name(volume_name);
  if (lower_case(name.extension().string()) == ".gz") name = name.stem();
  std::string stem = printable(name.stem().string());
  if (stem.size() > longest) {
    size_t end = longest;
    while ((static_cast<uint8_t>(stem[end]) & 0xc0U) == 0x80)
      --end;  // The cut must not fall inside a character.
    stem.resize(end);
  }
  for (char& character : stem) {
    if (std::string_view(R"(\/:*?"<>|)").find(character) != std::string_view::npos) character = '-';
  }
  stem.erase(0, stem.find_first_not_of(".- "));
  return stem.empty() ? "isolens" : stem;
}

}  // namespace isolens::gui
