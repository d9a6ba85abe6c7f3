#pragma once

#include <string>

#include "report/scene.h"

namespace densketch::report {

/// All that web/scene.js needs to draw a scene. Places are positions along axes, from 0 to 1.
std::string scene_json(const Scene& scene);

}  // namespace densketch::report
