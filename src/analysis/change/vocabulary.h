#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "densketch/batch.h"
#include "densketch/finding.h"
#include "summary/frequent.h"

namespace densketch::change {

/// A batch whose texts have become numbers, their keys, in columns after the others.
struct KeyedRows {
  Batch batch;
  std::vector<std::vector<double>> keys = {};
};

/// The texts behind the keys that may have to be named. A key is a hash of 52 bits.
class Vocabulary {
 public:
  /// Throws unless the rows fit the schema.
  KeyedRows read(const Schema& schema, const Batch& rows, std::span<const TextColumn> texts);
  void merge(const Vocabulary& other) { texts_.insert(other.texts_.begin(), other.texts_.end()); }
  std::optional<std::string> text_of(double key) const;

  /// Whether it has grown enough to be worth pruning to the frequent values.
  bool is_crowded() const { return texts_.size() > 2 * kept_ + spare_texts; }
  void keep_only(std::span<const Frequent* const> summaries);

  template <class Archive>
  void fields(Archive& archive) {
    std::vector<std::string> texts;
    texts.reserve(texts_.size());
    for (const auto& [key, text] : texts_) texts.push_back(text);
    archive(texts, kept_);
    if constexpr (Archive::reads) {
      for (const std::string& text : texts) enter(text);
    }
  }

 private:
  static constexpr std::size_t spare_texts = 16'384;

  /// Returns the key.
  double enter(std::string_view text);

  std::unordered_map<double, std::string> texts_;
  std::size_t kept_ = 0;
};

/// Throws if there are no columns, or too many, or if a setting is out of range.
void check(const Schema& schema, const Scrutiny& scrutiny);

}  // namespace densketch::change
