"""Hold a tank's level at 2 with a PI controller that is written in Python."""
import devs_studio as devs

model = devs.Model("Tank", inputs=["inflow"])
model.add("tank", "signal.Equations", equations=["level' = inflow - 0.5 * sqrt(level)", "level(0) = 1"])
model.connect("inflow", "tank.inflow")

live = model.start()
live.advance(0)
period = 0.1
integral = 0.0
for sample in range(1, 301):
    error = 2 - live["/tank.level"]
    integral += error * period
    live.inject("inflow", max(2 * error + integral, 0))
    live.advance(sample * period)

print(f"At time {live.time} the level is {live['/tank.level']:.4f}")
