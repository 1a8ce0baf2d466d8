#include "io/message.h"

namespace isolens {

std::string format_any(std::string_view form, std::format_args values) { return std::vformat(form, values); }

}  // namespace isolens
