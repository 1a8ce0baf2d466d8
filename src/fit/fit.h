// Finds the camera and the level that reproduce a picture. docs/reference/fit.md gives the method.
#pragma once

#include <functional>
#include <string_view>

#include "base/progress.h"
#include "fit/estimate.h"
#include "fit/target.h"
#include "kernels/backend.h"

namespace isolens::fit {

/// A scene, and how far its picture is from the target, at the target's size.
struct Match {
  Scene scene;
  /// The root mean square difference in sRGB, from 0 to 1, over the pixels where either shows the subject.
  double error = 0;
  /// The share of those pixels where both do.
  double overlap = 0;

  /// Whether it can be taken for the target's view.
  bool is_close() const;
};

inline constexpr std::string_view poor_match_advice =
    "The picture may show other data, a cut, several surfaces, or another projection or lighting.";

struct Result {
  /// Where the winning descent started, and where it ended.
  Match searched, descended;
};

/// The scene that a fit of `given` varies: its first surface alone and opaque, with the target's size and
/// background.
Scene scene_to_fit(const Scene& given, const Target& target);

/// Calls `show` with the best estimate so far, whenever there is a better one. Throws Cancelled,
/// kernels::BackendError, or InputError when no level gives a surface.
Result fit_picture(const std::shared_ptr<kernels::Backend>& backend, const Scene& given, const Target& target,
                   Progress& progress, const std::function<void(const Estimate&)>& show = {});

}  // namespace isolens::fit
