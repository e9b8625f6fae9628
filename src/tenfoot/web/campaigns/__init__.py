"""The referee's screen: every page under /campaigns."""

from fastapi import APIRouter

from tenfoot.web.campaigns import keeping, screen

router = APIRouter()
router.include_router(keeping.router)
router.include_router(screen.router)
