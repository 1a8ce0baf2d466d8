#include <catch2/catch_test_macros.hpp>

#include "gui/dialogs/parts/read_form.h"

namespace isolens::gui {

TEST_CASE("The form for raw voxels gives the flags that it was made from", "[gui]") {
  const ReadOptions options{{"dims", "4x5x6x2"},   {"type", "float16"},    {"endian", "big"},
                            {"header-bytes", "7"}, {"spacing", "0.5,1,2"}, {"units", "um"},
                            {"axes", "xyz"}};
  ReadForm form = ReadForm::from(options, true);
  CHECK(form.problem().empty());
  CHECK(form.options() == options);
  CHECK(form.raw_bytes() == 7 + 4 * 5 * 6 * 2 * 2);

  form.spacing = {" 2e-1 ", "", ""};
  CHECK(form.options().at("spacing") == "0.2,0.2,0.2");
  form.spacing = {};
  CHECK_FALSE(form.options().contains("spacing"));
  for (const char* wrong : {"0", "-1", "1,5", "nan", "x"}) {
    CAPTURE(wrong);
    ReadForm bad_spacing = form;
    ReadForm bad_dims = form;
    bad_spacing.spacing = {"1", "1", wrong};
    bad_dims.dims[1] = wrong;
    CHECK(bad_spacing.problem().starts_with("The spacing"));
    CHECK(bad_dims.problem().starts_with("Give the number"));
  }
}

}  // namespace isolens::gui
