"""Look at a table, name one object, and find it again on another table."""

import tutee

agent = tutee.Agent("tutee-output/examples")  # the folder that keeps what is taught

table = tutee.open_sim("examples/scenes/breakfast.yaml").look()
for thing in table.objects:
    print(f"Object {thing.id} is at {thing.centre.round(2)}, and {thing.size.round(2)} m in size.")

agent.teach_object("mug", agent.find_object(table, "the orange one").cloud)

next_day = tutee.open_sim("examples/scenes/next-day.yaml").look()
print("The next day, the mug is at", agent.find_object(next_day, "mug").centre.round(2))
