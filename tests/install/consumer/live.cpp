#include <devs/live_run.h>

#include <iostream>

int main(int /*count*/, char** arguments) {
  devs::LiveRun run = devs::LiveRun::load(arguments[1], {.seed = 2});
  run.advance(500);
  std::cout << run.time() << ',' << run.read("/station.waiting").integer() << '\n';
}
