// The scene that the page shows: a file or a built-in scene, under the page's edits. The page holds the edits, so the
// server keeps no state that a tab could spoil for another.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/frame/camera_clearance.h"
#include "host/io/input_cache.h"
#include "host/io/json.h"
#include "host/scene/keys.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"

namespace spindrift {

// An edit that the scene refuses. Its message belongs beside that control.
struct BadEdit : InputError {
  BadEdit(int position, std::string_view message) : InputError("{}", message), index(position) {}
  int index;
};

struct EditedScene {
  Settings settings;
  SceneDescription scene;
};

class PreviewState {
 public:
  PreviewState(std::string name_or_file, std::vector<Override> overrides)
      : name_or_file_(std::move(name_or_file)), overrides_(std::move(overrides)) {}

  // A request has `base`, a built-in scene or "" for the one given, and `edits`: each a `table`, a `name` if it is a
  // wave system, a `key`, and a `value` or null. Reads the files anew. From any thread; throws InputError.
  EditedScene open(const Json& request);

  // One file that holds the whole scene. Throws InputError, with the reason, if `render` would refuse that file.
  std::string text_to_save(const EditedScene& edited);

 private:
  SceneDescription build(const Settings& settings, const std::string& name);

  std::string name_or_file_;
  std::vector<Override> overrides_;
  std::mutex mutex_;
  InputCache files_;
  CameraClearance clearance_;
};

// Whether the page has a control for it. No key that names a file is among these.
bool is_editable(const KeySpec& key);
// Of those, the ones that flying sets, which have no control.
bool is_flown(const KeySpec& key);

}  // namespace spindrift
