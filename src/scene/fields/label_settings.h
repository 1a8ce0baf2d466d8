// Decides whether settings speak of a label map or of surfaces, before they are applied.
#pragma once

#include "scene/fields/settings.h"

namespace isolens {

/// Makes the label map that the settings speak of, in the place of the surfaces that its volume opened with.
/// Takes away those that the volumes opened with, if the settings ask for something else. `added` are the
/// surfaces that came with added volumes, and are not in the scene.
void choose_label_maps(const SceneSettings& settings, const SettingOptions& options, Scene& scene,
                       std::vector<Surface>& added);

/// Call this before surfaces get other levels. One that stood for a label loses that label's name, and if it
/// has just been opened, a segment's colour and layer too.
void forget_label_looks(Scene& scene, bool is_just_opened);

/// Call this once they have their levels. A surface of a label gets that label's name. Names and colours that
/// the settings give for labels go to such surfaces, and need no label map then.
void name_label_surfaces(const SceneSettings& settings, Scene& scene);

/// Returns the name of a setting that only surfaces have, if there is no surface that it could be meant for.
/// The labels must then become surfaces. Otherwise it is empty.
std::string_view setting_for_label_surfaces(const SceneSettings& settings, const Scene& scene);

}  // namespace isolens
