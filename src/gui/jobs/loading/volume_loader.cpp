#include "gui/jobs/loading/volume_loader.h"

#include "io/open/read_flags.h"

namespace isolens::gui {

VolumeLoader::Load::Load(Request asked, const Wake& wake)
    : request(std::move(asked)), job([this] { return load(request, progress); }, wake) {}

VolumeLoader::Outcome VolumeLoader::load(const Request& request, Progress& progress) {
  Outcome outcome{
      .input = request.input.input, .options = request.input.read_options, .settings = request.settings};
  try {
    OpenedScene opened = app::open(request.input, progress);
    // A setting that does not suit the volume costs only itself.
    const auto leave_out = [&](const SettingError& error) { outcome.refusals.push_back(error.message()); };
    outcome.notes = app::edit_opened(opened, request.input.defaults, request.settings, leave_out);
    if (const auto note = app::note_on_missing_colours(opened.scene))
      opened.notes.push_back(note->worded(Spelling::flag));
    outcome.opened = std::move(opened);
  } catch (const std::exception& error) {
    outcome.failure = std::current_exception();
    outcome.error = cause_of(error);
    outcome.needs_answer = dynamic_cast<const ReadFlagsNeeded*>(&error) != nullptr ||
                           dynamic_cast<const NetworkNotAllowed*>(&error) != nullptr;
  }
  return outcome;
}

void VolumeLoader::open(app::Input input, SceneSettings settings) {
  cancel();
  if (const auto earlier = std::exchange(undescribed_, std::nullopt);
      earlier && earlier->input.input == input.input) {
    if (input.additions.empty()) input.additions = earlier->input.additions;
    if (settings.empty()) settings = earlier->settings;
  }
  loads_.emplace_back(Request{std::move(input), std::move(settings)}, wake_);
}

void VolumeLoader::cancel() {
  if (loads_.empty()) return;
  loads_.back().is_wanted = false;
  loads_.back().progress.cancel();
}

std::optional<VolumeLoader::Status> VolumeLoader::status() const {
  if (loads_.empty() || !loads_.back().is_wanted) return std::nullopt;
  return Status{loads_.back().request.input.input, loads_.back().progress.fraction()};
}

std::optional<VolumeLoader::Outcome> VolumeLoader::take_outcome() {
  loads_.remove_if([](const Load& load) { return !load.is_wanted && load.job.is_done(); });
  if (loads_.empty() || !loads_.back().is_wanted || !loads_.back().job.is_done()) return std::nullopt;
  Outcome outcome = loads_.back().job.take();
  outcome.start = loads_.back().start;
  if (outcome.needs_answer) undescribed_ = loads_.back().request;
  loads_.pop_back();
  return outcome;
}

}  // namespace isolens::gui
