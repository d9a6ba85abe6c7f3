#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/change/ruler.h"
#include "densketch/finding.h"
#include "summary/rows.h"

namespace densketch::change {

/// One grid of counts: of a column, of the hashes of its exact values, of the hashes of whole rows
/// in all the columns that repeat values, or of a pair.
struct Panel {
  enum class Kind : std::uint8_t { column, hashes, rows, pair };

  Kind kind = Kind::column;
  /// The same column twice, unless it is a pair. The second varies fastest.
  std::size_t first = 0;
  std::size_t second = 0;
  /// The log to base 2 of the cells along a side.
  std::size_t levels = 0;
  /// Where its cells are among all panels'.
  std::size_t offset = 0;
  /// Its groups, one for each level from the finest up.
  std::size_t first_group = 0;
  std::size_t groups = 0;

  std::size_t rank() const { return kind == Kind::pair ? 2 : 1; }
  std::size_t side() const { return std::size_t{1} << levels; }
  std::size_t size() const { return std::size_t{1} << (levels * rank()); }
  bool is_hashed() const { return kind == Kind::hashes || kind == Kind::rows; }
  bool involves(std::size_t column) const { return first == column || second == column; }
};

/// Features that share a threshold: the dyadic boxes of one level of a panel, or one kind of score
/// for every column or pair.
struct Group {
  Cause cause = Cause::box;
  /// For boxes and values.
  std::size_t panel = 0;
  std::size_t level = 0;
  /// Where its features are among all groups'. Each group is padded to whole vectors.
  std::size_t offset = 0;
  std::size_t size = 0;
  /// Minus the log of its share of the false alarms.
  double rarity = 0;

  bool has_panel() const { return cause == Cause::box || cause == Cause::value; }
  bool is_of_distribution() const { return cause != Cause::missing && cause != Cause::rate; }
};

/// A feature, and how surprising it was.
struct Suspect {
  std::size_t group = 0;
  std::size_t member = 0;
  double score = 0;

  template <class Archive>
  void fields(Archive& archive) {
    archive(group, member, score);
  }
};

/// What is counted, and which features are drawn from the counts. Panel j is that of column j.
class Layout {
 public:
  Layout() = default;
  /// Fits a random sample of the rows, which have keys in place of texts. The smaller side of a
  /// contrast will have about `judged_rows`.
  Layout(std::span<const Batch> rows, const Schema& schema, std::size_t max_pairs,
         double judged_rows);

  /// Fits a column's ruler to a new sample. The panels and the features stay the same.
  void place_again(std::size_t column, const Rows& sample);

  std::span<const Ruler> rulers() const { return rulers_; }
  std::span<const Panel> panels() const { return panels_; }
  std::span<const Group> groups() const { return groups_; }
  std::span<const std::size_t> hashed() const { return hashed_; }
  std::size_t cells() const { return panels_.back().offset + panels_.back().size(); }
  std::size_t features() const;
  /// The panels of pairs come last.
  std::size_t first_pair() const { return panels_.size() - pairs_.size() / 2; }
  /// The index of the one group with a cause that has no panel.
  std::size_t group_of(Cause cause) const;
  /// The panel that a feature is drawn from. For the rate, which has none, the first.
  const Panel& panel_of(const Suspect& suspect) const;
  std::size_t feature_of(const Suspect& suspect) const {
    return groups_[suspect.group].offset + suspect.member;
  }
  bool holds(const Suspect& suspect) const {
    return suspect.group < groups_.size() && suspect.member < groups_[suspect.group].size;
  }
  bool has_panels_of(const Layout& other) const {
    return rulers_.size() == other.rulers_.size() && hashed_ == other.hashed_ &&
           pairs_ == other.pairs_ && cells() == other.cells();
  }
  bool has_rulers_of(const Layout& other) const { return rulers_ == other.rulers_; }

  template <class Archive>
  void fields(Archive& archive) {
    archive(rulers_, hashed_, pairs_);
    archive.require(is_consistent());
    if constexpr (Archive::reads) arrange();
  }

 private:
  bool is_consistent() const;
  /// Derives the panels and the groups.
  void arrange();

  std::vector<Ruler> rulers_;
  /// The columns whose exact values are hashed, and the two columns of each pair in turn.
  std::vector<std::size_t> hashed_;
  std::vector<std::size_t> pairs_;
  std::vector<Panel> panels_;
  std::vector<Group> groups_;
};

}  // namespace densketch::change
