# Name what to start; see docs/docker.md.
#   docker compose -f docker/compose.yaml up sim
x-tutee: &tutee
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      ROS_DISTRO: ${ROS_DISTRO:-jazzy}
  image: tutee:${ROS_DISTRO:-jazzy}
  init: true
  stop_grace_period: 30s

services:
  sim:
    <<: *tutee
    profiles: [sim]
    network_mode: none
    shm_size: 512m
    volumes:
      - memory:/memory

  # It shares the host's loopback and shared memory, to reach the drivers there.
  robot:
    <<: *tutee
    profiles: [robot]
    command: [tutee, up, --robot, cell.yaml]
    network_mode: host
    ipc: host
    environment:
      DRIVER_WORKSPACE: ${DRIVER_WORKSPACE:-}
      DRIVER_USER: ${DRIVER_USER:-}
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    volumes:
      - memory:/memory
      - ${CELL:-.}:/cell
      - ${DRIVER_WORKSPACE:-.}:${DRIVER_WORKSPACE:-/no-driver}:ro

  sim-with-isaac-gym:
    <<: *tutee
    profiles: [isaac-gym]
    network_mode: none
    shm_size: 512m
    depends_on: [isaac-gym]
    environment:
      TUTEE_RENDERER: isaac_gym
      TUTEE_ISAAC_GYM_FOLDER: /exchange
    volumes:
      - memory:/memory
      - exchange:/exchange

  isaac-gym:
    profiles: [isaac-gym]
    build:
      context: ..
      dockerfile: docker/isaac-gym.Dockerfile
    image: tutee-isaac-gym
    init: true
    network_mode: none
    volumes:
      - exchange:/exchange
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  memory:
  exchange:
