// The movie that a scene's keyframes describe.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/fields/field.h"
#include "scene/scene.h"

namespace isolens {

/// The time of the last keyframe, or zero.
double movie_seconds(const Scene& scene);

/// Each setting moves through the keyframes that name it. If none does at the start, it starts from the
/// scene's own value, and after the last one it stays.
Scene scene_at(Scene scene, double seconds);

/// Stores all that can move as it is now, in place of any keyframe at that time. The camera is taken to have
/// turned the shorter way from the keyframe before.
void store_keyframe(Scene& scene, double seconds);

/// The settings that no keyframe can hold, by name, with a value for each item or view.
using StillSettings = std::map<std::string_view, std::vector<FieldValue>>;
StillSettings still_settings(const Scene& scene);
/// Names those that differ. Where items have come or gone, it names their list instead.
std::vector<std::string> still_changes(const StillSettings& earlier, const StillSettings& later);

/// Gives the scene the settings of that moment. What the movie started from is first stored at its start, so
/// that the movie stays the same.
void go_to_moment(Scene& scene, double seconds);

/// A setting that is the same in all of several keyframes is no part of the movie, so this gives it the
/// scene's present value there. A name limits that to one setting.
void adopt_unmoved_settings(Scene& scene, std::string_view name = {});

}  // namespace isolens
