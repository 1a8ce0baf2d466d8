#include "gui/jobs/volume_loader.h"

#include "io/open/read_flags.h"

namespace isolens::gui {

VolumeLoader::Load::Load(std::string name, ReadOptions read_options, std::vector<AddedVolume> added,
                         const Wake& wake)
    : input(std::move(name)),
      options(std::move(read_options)),
      additions(std::move(added)),
      job([this] { return open_scene(input, progress, options, additions); }, wake) {}

void VolumeLoader::open(const std::string& input, const ReadOptions& options,
                        std::vector<AddedVolume> additions) {
  cancel();
  if (std::exchange(undescribed_input_, {}) == input && additions.empty()) additions = undescribed_additions_;
  loads_.emplace_back(input, options, std::move(additions), wake_);
}

void VolumeLoader::cancel() {
  if (loads_.empty()) return;
  loads_.back().is_wanted = false;
  loads_.back().progress.cancel();
}

std::optional<VolumeLoader::Status> VolumeLoader::status() const {
  if (loads_.empty() || !loads_.back().is_wanted) return std::nullopt;
  return Status{loads_.back().input, loads_.back().progress.fraction()};
}

std::optional<VolumeLoader::Outcome> VolumeLoader::take_outcome() {
  loads_.remove_if([](const Load& load) { return !load.is_wanted && load.job.is_done(); });
  if (loads_.empty() || !loads_.back().is_wanted || !loads_.back().job.is_done()) return std::nullopt;
  Outcome outcome{
      .input = loads_.back().input, .options = loads_.back().options, .start = loads_.back().start};
  try {
    outcome.opened = loads_.back().job.take();
  } catch (const std::exception& error) {
    outcome.failure = std::current_exception();
    outcome.error = cause_of(error);
    if (dynamic_cast<const ReadFlagsNeeded*>(&error) != nullptr) {
      undescribed_input_ = outcome.input;
      undescribed_additions_ = loads_.back().additions;
    }
  }
  loads_.pop_back();
  return outcome;
}

}  // namespace isolens::gui
