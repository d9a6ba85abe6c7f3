#include "cli/arguments/capture_options.h"

#include <algorithm>

#include "cli/arguments/options.h"
#include "densketch/error.h"
#include "input/text.h"

namespace densketch::cli {
namespace {

/// Other flow tools take plain seconds.
double parse_timeout(const std::string& text) {
  return parse_duration(input::parsed<double>(text).value_or(0) > 0 ? text + "s" : text);
}

std::vector<Option> flow_options(input::Request& request) {
  const auto flows = [&request]() -> input::FlowOptions& {
    return request.flows ? *request.flows : request.flows.emplace();
  };
  return {{"--flows", "", "Read a capture as one row a flow, not one a packet",
           [=](const std::string& /*text*/) { flows(); }},
          {"--two-way", "", "Count replies in the flow of the side that spoke first",
           [=](const std::string& /*text*/) { flows().is_two_way = true; }},
          {"--idle-timeout", "DURATION", "The silence that ends a flow (default: 15s)",
           [=](const std::string& text) { flows().idle_timeout = parse_timeout(text); }},
          {"--active-timeout", "DURATION", "The longest that a flow lasts (default: 30m)",
           [=](const std::string& text) { flows().active_timeout = parse_timeout(text); }},
          {"--max-flows", "N", "The most flows that are open at once (default: 250000)",
           [=](const std::string& text) {
             flows().most_open = parse_count(text);
             if (flows().most_open == 0) throw Error("there must be room for at least 1 flow");
           }}};
}

std::vector<Option> interface_options(input::InterfaceOptions& interface, const Option& input) {
  return {{"--interface", "NAME", "Capture packets there, until Ctrl-C, in place of an INPUT",
           [&interface, add_input = input.set](const std::string& text) {
             interface.name = text;
             add_input(text);
           }},
          {"--filter", "EXPRESSION", "With --interface, which packets, such as 'tcp port 443'",
           [&interface](const std::string& text) { interface.filter = text; }},
          {"--stop-after", "PACKETS|DURATION", "With --interface, when to stop",
           [&interface](const std::string& text) {
             const Stretch length = parse_stretch(text);
             (length.is_time ? interface.most_seconds : interface.most_packets) = length.amount;
           }}};
}

}  // namespace

void add_capture_options(std::vector<Option>& options, input::Request& request) {
  add_group(options, "READING PACKETS", flow_options(request));
  const auto input = std::ranges::find(options, "INPUT", &Option::names);
  if (input == options.end()) return;
  input->required = false;
  add_group(options, "READING PACKETS", interface_options(request.interface, *input));
}

}  // namespace densketch::cli
