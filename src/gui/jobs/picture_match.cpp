#include "gui/jobs/picture_match.h"

#include "io/formats/png/read_image.h"

namespace isolens::gui {

PictureMatch::PictureMatch(const std::filesystem::path& picture, const Scene& scene,
                           const BackendChoice& backend, const Wake& wake)
    : job_(
          [this, picture, scene, backend, wake] {
            const fit::Target target(read_png(picture), picture.string());
            const Scene start = fit::scene_to_fit(scene, target);
            {
              const std::scoped_lock lock(mutex_);
              target_ = target.image;
              scene_ = start;
            }
            wake();
            return fit::fit_picture(open_backend(backend).backend, start, target, progress_,
                                    [&](const fit::Estimate& estimate) {
                                      const std::scoped_lock lock(mutex_);
                                      scene_ = fit::with_estimate(start, estimate);
                                      wake();
                                    });
          },
          wake) {}

std::optional<Image> PictureMatch::take_target() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(target_, std::nullopt);
}

std::optional<Scene> PictureMatch::take_scene() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(scene_, std::nullopt);
}

}  // namespace isolens::gui
