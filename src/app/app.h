// The front door. The command line, the window and Python reach everything beneath them through these calls.
//
//   Progress progress;
//   Scene scene = app::open({.input = "ct.nrrd"}, progress).scene;
//   app::edit(scene, {{"level", {-380.5, 300.5}}, {"opacity", {0.3, 1.0}}});
//
//   app::Engine engine(open_backend({}).backend);
//   const app::Picture picture = engine.render(scene);
//   engine.save_picture(scene, "ct.png", {}, progress);
//   app::save_meshes(scene, engine.meshes(scene, progress), "ct.ply", {}, progress);
//
// Failures throw an Error with its exit code, kernels::BackendError or Cancelled. A SettingError and a Note
// name settings in a way that each front end spells for itself, as flags or as keywords.
#pragma once

#include "app/check_outputs.h"
#include "app/check_scene.h"
#include "app/engine.h"
#include "app/files.h"
#include "app/fit_view.h"
#include "app/notes.h"
#include "app/open.h"
#include "app/regions.h"
