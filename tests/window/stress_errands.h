// Chance alone seldom takes the several steps that lead to a feature. An errand takes them, and leaves the
// feature open to the random input that follows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace isolens::test {

struct ErrandStep {
  enum class Verb : uint8_t {
    /// The subject is the title of a section of the side panel.
    unfold,
    /// The subject is a key.
    press,
    /// The subject is the name to give to the file dialog that is open.
    choose_file,
    /// It clicks any row of the list that is open, and has no subject.
    choose_row,
    // For the rest, the subject is a control.
    click,
    double_click,
    drag,
    turn_wheel,
    fill_in,
    /// It clicks near the control's middle, where the picture has its subject.
    point_at,
    draw_outline,
  };

  Verb verb;
  std::string subject;
};

struct Errand {
  std::string name;
  /// This file is opened first.
  std::string input;
  std::vector<ErrandStep> steps;
};

const std::vector<Errand>& errands();

}  // namespace isolens::test
