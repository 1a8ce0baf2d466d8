// The only file that includes CLI11, which is slow to compile.
#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <memory>
#include <utility>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "core/errors.h"
#include "core/field_values.h"
#include "core/version.h"
#include "io/file_names.h"
#include "io/read_flags.h"
#include "io/text.h"

namespace isolens::cli {
namespace {

constexpr int max_threads = 4096;

using TakeValue = std::function<void(const std::string&)>;

/// Each use of the flag takes exactly the next word, even one that starts with a minus sign.
CLI::Option* add_value(CLI::App& app, const std::string& names, std::string_view form, std::string_view help,
                       const TakeValue& take) {
  return app.add_option_function<std::string>(names, take, std::string(help))
      ->option_text(std::string(form))
      ->type_name("value")
      ->trigger_on_parse();
}

CLI::Option* add_switch(CLI::App& app, const std::string& names, std::string_view help,
                        std::function<void()> set) {
  return app.add_flag_callback(names, std::move(set), std::string(help))
      ->disable_flag_override()
      ->trigger_on_parse();
}

/// `form` lists the enumerators' names in order, as in "a|b|c".
template <class Enum>
void add_choice(CLI::App& app, std::string_view name, std::string_view form, std::string_view help,
                Enum& choice) {
  add_value(app, std::format("--{}", name), form, help, [name, form, &choice](const std::string& text) {
    choice = static_cast<Enum>(parse_choice({.name = name, .form = form}, text));
  });
}

void add_count(CLI::App& app, std::string_view name, double max, std::string_view help, int& count) {
  add_value(app, std::format("--{}", name), "N", help, [name, max, &count](const std::string& text) {
    count = parse_whole_number({.name = name, .min = 1, .max = max}, text);
  });
}

size_t parse_memory_size(const std::string& text) {
  constexpr std::string_view units = "KkMmGg";
  constexpr double largest = 0x1p62;
  const size_t unit = text.empty() ? std::string_view::npos : units.find(text.back());
  const bool has_unit = unit != std::string_view::npos;
  const double count = to_number<double>(text.substr(0, text.size() - (has_unit ? 1 : 0))).value_or(0);
  const double bytes = has_unit ? std::ldexp(count, 10 * static_cast<int>(unit / 2 + 1)) : count;
  if (bytes >= 1 && bytes <= largest) return static_cast<size_t>(bytes);
  reject_value({.name = "memory-limit"}, text, "a number of bytes, or one with K, M or G, as in 512M");
}

void add_scene_flags(CLI::App& app, FieldScope scope, const std::string& heading, SceneSettings& settings) {
  for (const SceneField& field : scene_fields()) {
    if (field.scope != scope) continue;
    const std::string name(field.name);
    const std::string names = "--" + name + (name == "colour" ? ",--color" : "");
    const auto take = [name, &settings](const std::string& text) { settings[name].push_back(text); };
    if (field.arity == FieldArity::none) {
      add_switch(app, names, field.help, [take] { take("true"); })->group(heading);
      add_switch(app, "--no-" + name, "", [take] { take("false"); })->group("");
    } else {
      add_value(app, names, field.form, field.help, take)->group(heading);
    }
  }
}

void add_flags(CLI::App& app, const Command& command, Arguments& arguments) {
  app.set_help_flag("-h,--help", "Show this help.");
  app.set_version_flag("--version", std::format("isolens {}", program_version()), "Show the version.");
  if (!command.output_help.empty()) {
    add_value(app, "-o,--output", "FILE", command.output_help,
              [&arguments](const std::string& text) { arguments.output = text; });
  }
  if (command.flags.json) {
    add_switch(app, "--json", "Print one JSON object on stdout, and nothing else there.",
               [&arguments] { arguments.json = true; });
  }
  for (const Flag& flag : command.own_flags) {
    const std::string name(flag.name);
    const auto take = [name, &arguments](const std::string& text) { arguments.own.emplace(name, text); };
    if (flag.form.empty()) {
      add_switch(app, "--" + name, flag.help, [take] { take({}); });
    } else {
      add_value(app, "--" + name, flag.form, flag.help, take);
    }
  }
  if (command.flags.window) {
    add_choice(app, "present", "auto|interop|copy",
               "How pictures reach the screen: within the GPU, or through host memory.", arguments.present);
  }
  add_choice(app, "backend", "auto|cuda|cpu", "Where the kernels run. cuda fails rather than falls back.",
             arguments.backend.kind);
  add_count(app, "threads", max_threads, "The most threads that work at once; by default one for each core.",
            arguments.backend.threads);
  add_value(
      app, "--memory-limit", "SIZE", "The most memory that the back end allocates: bytes, or with K, M or G.",
      [&arguments](const std::string& text) { arguments.backend.memory_limit = parse_memory_size(text); });
  for (const Flag& flag : read_flags()) {
    const std::string name(flag.name);
    add_value(app, "--" + name, flag.form, flag.help, [name, &arguments](const std::string& text) {
      arguments.read_options[name] = text;
    })->group("INPUT");
  }
  if (command.flags.surface) add_scene_flags(app, FieldScope::mesh, "SURFACE", arguments.settings);
  if (command.flags.picture) add_scene_flags(app, FieldScope::picture, "PICTURE", arguments.settings);
}

std::string help_text(CLI::App& app, const Command& command) {
  auto formatter = std::make_shared<CLI::Formatter>();
  formatter->column_width(36);
  formatter->right_column_width(64);
  formatter->long_option_alignment_ratio(6.5F / 36);
  app.formatter(formatter);
  return help_opening(command) + formatter->make_groups(&app, CLI::AppFormatMode::Normal) +
         help_closing(command);
}

[[noreturn]] void reject(const Command& command, std::string_view cause) {
  throw UsageError(std::format("{}\nSee '{} --help'.", cause, command.invocation()));
}

void check_inputs(const Command& command, const std::vector<std::string>& inputs) {
  if (inputs.size() < command.min_inputs) {
    reject(command, std::format("{} needs an INPUT: a file or a built-in sample", command.name));
  }
  if (std::ranges::any_of(inputs, &std::string::empty)) reject(command, "INPUT is empty");
  if (inputs.size() <= command.max_inputs || path_exists(inputs.front())) return;
  if (command.name.empty()) {
    reject(command, std::format("'{}' is not a command, and the window takes one INPUT", inputs[0]));
  }
  reject(command, std::format("{} takes one INPUT, or the files of one sequence, but got '{}' and '{}'",
                              command.name, inputs[0], inputs[1]));
}

/// Explains the likeliest slip first.
void check_leftovers(const Command& command, const std::vector<std::string>& leftovers) {
  const auto is_flag = [](const std::string& word) { return word.starts_with('-'); };
  const auto flag = std::ranges::find_if(leftovers, is_flag);
  if (command.name.empty()) {
    const auto late = std::ranges::find_if(leftovers, find_command);
    if (late != leftovers.end()) {
      reject(command, std::format("the command '{}' must come before any flag or INPUT", *late));
    }
    check_inputs(command, {leftovers.begin(), flag});
  }
  if (flag != leftovers.end())
    reject(command, std::format("'{}' has no flag {}", command.invocation(), *flag));
}

}  // namespace

std::vector<std::string> Arguments::all(std::string_view flag) const {
  std::vector<std::string> values;
  for (auto [use, end] = own.equal_range(flag); use != end; ++use) values.push_back(use->second);
  return values;
}

std::optional<std::string> Arguments::value(std::string_view flag) const {
  if (!has(flag)) return std::nullopt;
  return all(flag).back();
}

std::optional<Arguments> parse_arguments(std::span<const std::string> words) {
  const Command* named = words.empty() ? nullptr : find_command(words.front());
  const Command& command = named != nullptr ? *named : view_command;
  if (named != nullptr) words = words.subspan(1);
  Arguments arguments{.command = &command};

  // Inputs are whatever CLI11 leaves over: its positional lists would give "[a,b]" a meaning.
  CLI::App app;
  app.allow_extras();
  add_flags(app, command, arguments);
  const auto end_of_flags = std::ranges::find(words, "--");
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(end_of_flags), words.rend()));
  } catch (const CLI::CallForHelp&) {
    print_result(help_text(app, command));
    return std::nullopt;
  } catch (const CLI::CallForVersion& version) {
    print_result(std::format("{}\n", version.what()));
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    reject(command, error.what());
  }

  arguments.inputs = app.remaining();
  check_leftovers(command, arguments.inputs);
  if (end_of_flags != words.end()) {
    arguments.inputs.insert(arguments.inputs.end(), end_of_flags + 1, words.end());
  }
  check_inputs(command, arguments.inputs);
  if (arguments.inputs.size() > command.max_inputs) {
    arguments.inputs = {combine_inputs(arguments.inputs, arguments.read_options)};
  }
  check_settings(arguments.settings);
  return arguments;
}

}  // namespace isolens::cli
