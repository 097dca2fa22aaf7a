#include "document/document.h"
#include "editing/clipboard.h"
#include "editing/grouping.h"
#include "model/json.h"

#include <QCoreApplication>
#include <QUndoStack>

#include <cstdio>
#include <ctime>

namespace {

using namespace devs;

model::Model flatModel(std::size_t count) {
  model::Type main{.name = "Main"};
  for (std::size_t index = 0; index < count; ++index) {
    const std::string name = "p" + std::to_string(index);
    main.components.push_back({.name = name,
                               .type = "benchmark.Phold",
                               .parameters = {{"seed", index}},
                               .position = model::Point{static_cast<double>(index) * 200, 0}});
    for (std::size_t port = 0; port < 4; ++port) {
      const std::string target = "p" + std::to_string((index * 7919 + port * 104'729) % count);
      main.couplings.push_back({.from = {name, "out" + std::to_string(port)}, .to = {target, "in"}});
    }
  }
  return {.root = "Main", .types = {std::move(main)}};
}

void measure(const char* name, const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  std::printf("  %s %.3f", name, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

void measureEditing(std::size_t count) {
  gui::Document document(std::make_shared<Library>(Library::standard()));
  document.reset(flatModel(count));
  std::vector<model::Id> all;
  for (const model::Component& component : document.model().types[0].components) {
    all.push_back(component.id);
  }
  std::printf("%zu components, %zu couplings, in seconds of CPU:", count, 4 * count);
  std::string text;
  measure("save", [&] { text = model::writeModel(document.model()); });
  measure("read", [&] { model::readModel(text); });
  measure("check", [&] { model::checkModel(document.model(), *document.library()); });
  measure("copy all", [&] { text = model::writeModel(*copyItems(document.model(), "Main", all)); });
  measure("paste", [&] {
    document.edit("Paste", [&](model::Model& draft) { pasteItems(draft, "Main", model::readModel(text), {}); });
  });
  measure("undo", [&] { document.undoStack().undo(); });
  all.resize(count / 2);
  measure("group half", [&] { document.edit("Group", [&](model::Model& draft) { group(draft, "Main", all); }); });
  std::printf("\n");
}

} // namespace

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  for (const std::size_t count : {10'000U, 100'000U}) {
    measureEditing(count);
  }
}
