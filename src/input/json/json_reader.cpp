#include <atomic>

#include "densketch/error.h"
#include "input/blocks.h"
#include "input/json/members.h"
#include "input/json/objects.h"
#include "input/pipeline.h"
#include "input/reader.h"

namespace densketch::input {
namespace {

std::vector<JsonKey> keys_of(const std::vector<JsonKey>& all, const std::vector<Field>& fields) {
  std::vector<JsonKey> wanted;
  wanted.reserve(fields.size());
  for (const Field& field : fields) wanted.push_back(all[field.position]);
  return wanted;
}

class JsonLinesReader final : public Reader {
 public:
  explicit JsonLinesReader(Source& source) : source_(source) {
    layout_.unit = "line";
    source.extend_head_until(
        [](std::string_view head) { return past_comments(head).find('\n') != std::string::npos; });
    find_keys(1);
    if (layout_.names.empty()) throw Error("is not JSON Lines, with one whole object on each line");
  }

  void find_late_columns() override { find_keys(SIZE_MAX); }

  Scan scan(const std::vector<Field>& fields) override {
    return blocks([wanted = keys_of(keys_, fields)](Block block) {
      return read_objects(std::move(block.text), wanted);
    });
  }

  Scan scan_whole() override { return scan({}); }

  Unpacker unpacker() const override {
    return {[keys = keys_](const Records& records, const std::vector<Field>& fields) {
              return read_objects(std::string(text_of(records)), keys_of(keys, fields));
            },
            std::bind_front(whole_objects, index_.keys())};
  }

 private:
  Scan blocks(std::function<Chunk(Block)> decode) {
    source_.skip(start_of_text(source_.head()));
    return scan_blocks(source_, whole_lines, std::move(decode));
  }

  void find_keys(std::size_t most_blocks) {
    source_.rewind();
    const Scan scan = blocks([](Block block) { return typical_members(std::move(block.text)); });
    std::atomic<bool> is_hopeless = false;
    const auto next = [&] {
      return most_blocks-- > 0 && !is_hopeless && source_.may_look_ahead() ? scan() : std::nullopt;
    };
    const auto add_keys = [&](const Work& work) {
      const std::vector<RawColumn>& members = work.chunk.columns;
      if (work.chunk.fatal) is_hopeless = true;
      for (std::size_t i = 0; !members.empty() && i < members[0].cells.size(); ++i) {
        if (keys_.size() > max_table_columns) is_hopeless = true;
        if (!is_hopeless) add_key(unquoted(members[0].cells[i]), members[1].cells[i].front());
      }
    };
    run_pipeline(next, [](Work& work) { work.chunk = work.task.decode(); }, add_keys);
  }

  /// A key is data if it has ever held a number. `initial` is the first character of its value.
  void add_key(const std::string& name, char initial) {
    const std::size_t position = index_.add(name);
    if (position == keys_.size()) {
      keys_.push_back({name});
      layout_.add(name, Role::label);
    }
    if (initial == '-' || (initial >= '0' && initial <= '9')) layout_.roles[position] = Role::data;
    if (initial == '{' || initial == '[') layout_.nested.insert(position);
    keys_[position].holds_truths = layout_.roles[position] != Role::data;
  }

  Source& source_;
  KeyIndex index_;
  std::vector<JsonKey> keys_;
};

}  // namespace

std::unique_ptr<Reader> open_json_lines(Source& source) {
  return std::make_unique<JsonLinesReader>(source);
}

}  // namespace densketch::input
