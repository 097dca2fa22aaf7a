#include "editing/references.h"

#include "model/response_text.h"

#include <algorithm>
#include <set>

namespace devs {

namespace {

using Use = Reference::Use;

void followPath(const model::Model& model, Reference& reference) {
  const model::Type* type = model.findType(model.root);
  reference.types = {type};
  for (const model::Address::Step& step : reference.address.steps) {
    const model::Component* component = type != nullptr ? type->findStep(step) : nullptr;
    reference.leadsSomewhere = reference.leadsSomewhere && component != nullptr;
    type = component != nullptr ? model.findType(component->type) : nullptr;
    reference.types.push_back(type);
  }
}

/// The part of a reference's text that is its address.
std::string_view addressIn(const std::string& text, Use use) {
  if (use == Use::Sweep) {
    return model::splitSetting(text).address;
  }
  return use == Use::Response ? model::ResponseText(text).address : std::string_view(text);
}

class ReferenceEditor {
public:
  ReferenceEditor(const model::Model& model, const std::function<bool(Reference&)>& edit)
      : model_(model), edit_(edit) {}

  /// Returns false if `text` is to be removed.
  bool apply(std::string& text, Use use, const char* what, const std::string& source = {}) {
    const std::string_view written = addressIn(text, use);
    const std::optional<model::Address> address = model::Address::parse(written);
    if (!address || (!address->hasPath && use != Use::Sweep)) {
      return true;
    }
    Reference reference{.use = use, .address = *address, .source = address->source.empty() ? source : address->source};
    followPath(model_, reference);
    if (!edit_(reference)) {
      notices.push_back("The " + std::string(what) + " '" + text + "' was removed, as what it named is gone.");
      return false;
    }
    if (const model::Address& edited = reference.address; edited != address) {
      text.replace(static_cast<std::size_t>(written.data() - text.data()), written.size(),
                   use == Use::Sweep ? edited.formatForSetting() : edited.format());
    }
    return true;
  }

  Notices notices;

private:
  const model::Model& model_;
  const std::function<bool(Reference&)>& edit_;
};

/// Unlike std::erase_if, it lets `keep` change the items.
template <class Item> void keepIf(std::vector<Item>& items, const auto& keep) {
  std::vector<Item> kept;
  for (Item& item : items) {
    if (keep(item)) {
      kept.push_back(std::move(item));
    }
  }
  items = std::move(kept);
}

void editExperiment(model::Experiment& setup, ReferenceEditor& editor) {
  model::Optimisation& goal = setup.optimisation;
  for (std::vector<std::string>* responses : {&setup.responses, &goal.constraints}) {
    keepIf(*responses, [&](std::string& text) { return editor.apply(text, Use::Response, "response"); });
  }
  for (std::vector<std::string>* sweeps : {&setup.sweeps, &goal.factors}) {
    keepIf(*sweeps, [&](std::string& text) { return editor.apply(text, Use::Sweep, "sweep"); });
  }
  for (model::Scenario& scenario : setup.scenarios) {
    keepIf(scenario.settings, [&](model::Parameter& each) { return editor.apply(each.name, Use::Sweep, "setting"); });
  }
  for (std::string* objective : {&goal.minimise, &goal.maximise}) {
    if (!editor.apply(*objective, Use::Response, "objective")) {
      objective->clear();
    }
  }
  if (!editor.apply(setup.overTime, Use::Series, "series over time")) {
    setup.overTime.clear();
  }
}

} // namespace

std::optional<std::size_t> Reference::stepAt(const model::Type& owner, const std::string& component) const {
  for (std::size_t step = 0; step < address.steps.size(); ++step) {
    if (const model::Component* found = types[step] == &owner ? owner.findStep(address.steps[step]) : nullptr;
        found != nullptr && found->name == component) {
      return step;
    }
  }
  return std::nullopt;
}

void renameStep(model::Address::Step& step, const std::string& from, const std::string& to) {
  step = step.format() == from ? IndexedName::parse(to) : IndexedName{to, step.indices};
}

Notices editReferences(model::Model& model, const std::function<bool(Reference&)>& edit) {
  ReferenceEditor editor(model, edit);
  keepIf(model.plots, [&](model::Plot& plot) {
    const bool wasEmpty = plot.series.empty();
    keepIf(plot.series, [&](model::Series& series) {
      return editor.apply(series.address, Use::Series, "plotted series", series.source);
    });
    return wasEmpty || !plot.series.empty() || !plot.measured.empty();
  });
  keepIf(model.sliders, [&](model::Slider& slider) { return editor.apply(slider.parameter, Use::Sweep, "slider"); });
  keepIf(model.breakpoints, [&](model::Breakpoint& breakpoint) {
    return editor.apply(breakpoint.address, Use::Breakpoint, "breakpoint at");
  });
  editExperiment(model.experiment, editor);
  return editor.notices;
}

Notices removingLostReferences(model::Model& model, const std::function<void()>& edit) {
  // One that was wrong already is the user's to mend.
  std::set<std::string> wrongPaths;
  editReferences(model, [&](const Reference& reference) {
    if (!reference.leadsSomewhere) {
      wrongPaths.insert(reference.address.path());
    }
    return true;
  });
  edit();
  return editReferences(model, [&](const Reference& reference) {
    return reference.leadsSomewhere || wrongPaths.contains(reference.address.path());
  });
}

void restoreReferences(model::Model& model, model::Model earlier, const std::map<std::string, std::string>& moved) {
  removingLostReferences(earlier, [&] {
    editReferences(earlier, [&](Reference& reference) {
      const std::string path = reference.address.path();
      for (const auto& [from, to] : moved) {
        if (path == from || model::nameWithin(from, path) || path.starts_with(from + '[')) {
          reference.address.steps = model::Address::of(to + path.substr(from.size())).steps;
        }
      }
      return true;
    });
    earlier.types = model.types;
    earlier.root = model.root;
  });
  model.plots = std::move(earlier.plots);
  model.breakpoints = std::move(earlier.breakpoints);
  model.experiment = std::move(earlier.experiment);
}

} // namespace devs
