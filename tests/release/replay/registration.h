#pragma once

#include <functional>
#include <string>

#include "tests/release/compare/recordings.h"

namespace isolens::test::release {

using TopicTest = void (*)(const Topic& topic, const std::string& backend);

/// Makes a test for each back end and each topic that is wanted, as in "0.1 slices: what (cpu)". Without a
/// GPU, those for CUDA are skipped. It returns true, so that it can initialise a constant before main starts.
bool register_for_topics(const std::string& what, TopicTest test,
                         const std::function<bool(const Topic&)>& is_wanted = {});

}  // namespace isolens::test::release
