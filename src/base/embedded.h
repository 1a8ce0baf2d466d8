// Files that the build puts into the program.
#pragma once

#include <string_view>

namespace isolens::embedded {

std::string_view regular_font();
std::string_view strong_font();
std::string_view icon_png();
std::string_view present_vertex_shader();
std::string_view present_fragment_shader();

}  // namespace isolens::embedded
